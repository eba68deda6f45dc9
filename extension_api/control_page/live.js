// The Live tab: the battle's actions with their present state, its viewers, and a rehearsal.

import { h } from "../web/ui/dom.js";
import {
  bound,
  button,
  copyButton,
  form,
  input,
  labelled,
  more,
  note,
  notice,
  panel,
  row,
  select,
  status,
} from "./parts.js";
import { addressOf } from "./preview.js";
import { call, job, state } from "./state.js";

/** @typedef {import("./state.js").Api["Overview"]} Battle */

const LAYOUTS = { lane: "Lane", strip: "Strip", arena: "Arena" };

/** @param {string} action @param {string} [subject] @param {string} [done] */
const keep = (action, subject, done) => async () => {
  await call("POST", `/keep/${action}${subject ? `?${new URLSearchParams({ subject })}` : ""}`);
  return done;
};

export function liveTab() {
  const battle = state.battle;
  return battle
    ? [battlePanel(battle), heroesPanel(battle), viewersPanel(), rehearsalPanel(), healthPanel()]
    : [];
}

export function rehearsalBanner() {
  const end = button("end rehearsal", "End it", () => job("/rehearsal", { viewers: 0 }));
  const words = h("span", {}, "A rehearsal is on, with made-up viewers. Nothing is saved.");
  return !!state.pc?.rehearsal && h("div.banner", { "data-tone": "title" }, row(words, end));
}

/** @param {Battle} battle */
function doing(battle) {
  if (!battle.window_connected) return "Waiting for the game's window";
  if (battle.closing) return "The closing card is up";
  if (battle.phase === "rest") return `Waiting for a ${battle.prefix}join`;
  if (battle.phase === "wave") return `Wave ${battle.wave}`;
  return `Wave ${battle.wave} ${battle.ads_end_in_s ? "waits for the ads" : `in ${battle.starts_in_s} s`}`;
}

/** @param {Battle} battle */
function battlePanel(battle) {
  const marks = [
    battle.paused && h("span.mark", { "data-tone": "title" }, "paused"),
    battle.hidden && h("span.mark", { "data-tone": "title" }, "hidden"),
    battle.lives !== null && h("span.mark", {}, `lives ${battle.lives}`),
    battle.peril !== null && h("span.mark", {}, `peril ${battle.peril}`),
  ];
  const canStart = battle.phase === "break" && battle.window_connected && !battle.paused && !battle.closing;
  const isHeld = battle.paused || battle.closing;
  const chat = state.health;
  return panel(
    "The battle",
    h("p.headline", {}, h("span", {}, doing(battle)), marks),
    h("div", {}, !!chat?.channel && !chat.chat_connected && status(chat.chat, "bad")),
    h(
      "div.tiles",
      {},
      button("battle", isHeld ? "Resume" : "Pause", keep(isHeld ? "resume" : "pause"), {
        "data-look": isHeld && "main",
      }),
      button("battle", battle.hidden ? "Show" : "Hide", keep(battle.hidden ? "show" : "hide"), {
        "data-look": battle.hidden && "main",
      }),
      button("battle", "Start the wave", keep("wave"), { disabled: !canStart }),
      button("battle", "Closing card", keep("end"), { disabled: battle.closing }),
    ),
    notice("battle"),
    h(
      "div.choice",
      { role: "group", "aria-label": "Layout" },
      Object.entries(LAYOUTS).map(([name, label]) =>
        button("layout", label, keep("layout", name), { "aria-pressed": battle.layout === name }),
      ),
    ),
    notice("layout"),
    !!battle.highest_peril && perilField(battle, battle.highest_peril),
  );
}

/** @param {Battle} battle @param {number} highest */
function perilField(battle, highest) {
  const perils = Array.from({ length: highest + 1 }, (_, peril) => [`${peril}`, `Peril ${peril}`]);
  const save = (/** @type {string | boolean} */ peril) =>
    keep("peril", `${peril}`, "It applies from the next wave.")();
  const choices = { auto: "The game chooses", ...Object.fromEntries(perils) };
  const control = select(choices, bound("peril", battle.chosen_peril ?? "auto", save));
  return h("div.field", {}, h("label", {}, h("span", {}, "Peril"), control), notice("peril"));
}

/** @param {Battle} battle */
function heroesPanel(battle) {
  /** @param {Battle["heroes"][number]} who @param {string} id @param {[string, string][]} actions */
  const person = ({ user_id, name, about }, id, actions) =>
    h(
      "li",
      { key: user_id },
      h("span", {}, h("bdi", {}, name), h("small", {}, about)),
      actions.map(([label, done]) =>
        button(id, label, keep(label.toLowerCase(), `id:${user_id}`, `${name} ${done}.`), {
          "aria-label": `${label} ${name}`,
        }),
      ),
    );
  // By name, so that no row moves from under the pointer when a viewer types.
  const heroes = [...battle.heroes].sort((a, b) => a.name.localeCompare(b.name));
  const unlisted = battle.hero_count - heroes.length;
  /** @type {[string, string][]} */
  const actions = [
    ["Kick", "is off the field"],
    ["Block", "is blocked"],
  ];
  return panel(
    "Viewers",
    h("h3", {}, `On the field: ${battle.hero_count}`),
    h(
      "ul.people",
      {},
      heroes.map((it) => person(it, "heroes", actions)),
    ),
    note(unlisted ? `And ${unlisted} who have been idle longer.` : !heroes.length && "Nobody yet."),
    notice("heroes"),
    form(
      "by name",
      async ({ name }) => {
        if (!name) throw new Error("Type their name first");
        return keep("block", name.replace(/^@/, ""), `${name} is blocked.`)();
      },
      row(labelled("Block by name", input("name")), h("button", {}, "Block")),
    ),
    h("h3", {}, `Blocked: ${battle.blocked.length}`),
    h(
      "ul.people",
      {},
      battle.blocked.map((it) => person(it, "blocked", [["Unblock", "can join again"]])),
    ),
    notice("blocked"),
  );
}

function viewersPanel() {
  const address = state.pc ? state.pc.viewers_address : addressOf("play");
  const shown = address || addressOf("play");
  return panel(
    "Your viewers' page",
    note(
      address
        ? "Viewers can play from this page as well as from chat."
        : "Viewers need only chat. This page opens on this PC alone, until you give a tunnel's address under Settings.",
    ),
    row(
      h("code", {}, shown),
      copyButton("viewers", "Copy", () => shown),
    ),
    notice("viewers"),
  );
}

function rehearsalPanel() {
  if (!state.pc?.can_rehearse || !state.health?.channel) return null;
  const sizes = { 12: "12 viewers", 50: "50 viewers", 500: "500 viewers" };
  return panel(
    "Rehearsal",
    note(
      "Made-up viewers play for up to ten minutes, on stream if you are live. Your real battle waits, and is not touched.",
    ),
    form(
      "rehearsal",
      ({ viewers }) => job("/rehearsal", { viewers: Number(viewers) }),
      row(select(sizes, { name: "viewers", "aria-label": "How many" }), h("button", {}, "Rehearse")),
    ),
  );
}

function healthPanel() {
  if (!state.health) return null;
  const { chat, overlay_cpu, service_cpu, lag_ms, unpaid, troubles } = state.health;
  const facts = {
    Chat: chat,
    Load: `${Math.round((overlay_cpu + service_cpu) * 100)}% of one core${lag_ms > 1000 ? `, ${Math.round(lag_ms / 1000)} s behind` : ""}`,
    Rewards: unpaid > 1 ? `${unpaid} waves wait to be paid` : unpaid ? "Paying the last wave" : "All paid",
    Version: state.pc?.version,
  };
  const lines = troubles.map(({ at, text }) =>
    h("li", {}, `${new Date(at * 1000).toLocaleTimeString()}: ${text}`),
  );
  return panel(
    "Health",
    h(
      "dl",
      {},
      Object.entries(facts).flatMap(([name, text]) => [h("dt", {}, name), h("dd", {}, text)]),
    ),
    lines.length > 0 && more("Recent warnings", h("ul.troubles", {}, lines.reverse())),
  );
}
