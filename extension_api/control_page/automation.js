// Addresses for the streamer's own tools, and the webhooks that the game posts to.

import { h } from "../web/ui/dom.js";
import {
  button,
  copyButton,
  form,
  input,
  labelled,
  more,
  note,
  notice,
  ownPcLink,
  panel,
  row,
  select,
} from "./parts.js";
import { change, state, token } from "./state.js";

const ACTIONS = {
  "keep/pause": "Pause",
  "keep/resume": "Resume",
  "keep/hide": "Hide",
  "keep/show": "Show",
  "keep/wave": "Start the wave",
  "keep/layout": "To or from the arena",
  "keep/end": "Closing card",
  say: "A line from YouTube or Kick",
  events: "The game's events (WebSocket)",
};
const FORMATS = { plain: "Plain JSON", firebot: "Firebot", sammi: "SAMMI" };

export const automationPanels = () => [addressesPanel(), webhooksPanel()];

function chosenAddress() {
  const path = /** @type {HTMLSelectElement} */ (document.querySelector("[name=route]")).value;
  const address = `${location.origin}/api/v1/control/${path}?token=${encodeURIComponent(token())}`;
  return path === "events" ? `${address.replace(/^http/, "ws")}&types=news` : address;
}

function addressesPanel() {
  const effects = (state.form?.effects ?? []).map(({ name, title }) => [
    `effects/${name}`,
    `Effect: ${title}`,
  ]);
  return panel(
    "Stream Deck, Streamer.bot and Firebot",
    note(
      "Have your tool fetch the address. It answers 200 if the thing happened, and otherwise says why not.",
    ),
    row(
      labelled(
        "What it should do",
        select({ ...ACTIONS, ...Object.fromEntries(effects) }, { name: "route" }),
      ),
      copyButton(
        "route",
        "Copy its address",
        chosenAddress,
        "Copied. It holds your key, so paste it off stream.",
      ),
    ),
    notice("route"),
  );
}

export function webhooksPanel() {
  const hooks = state.form?.webhooks;
  if (!hooks) return panel("Webhooks", ownPcLink("Your own PC posts them.", "Set up webhooks on this PC"));
  /** @param {string} name @param {object | null} hook @param {string} done */
  const save = async (name, hook, done) => {
    await change({ [`webhooks.${name}`]: hook });
    return done;
  };
  const add = (/** @type {Record<string, string>} */ { url, format }) => {
    const names = Array.from({ length: hooks.length + 1 }, (_, place) => `${format}-${place + 1}`);
    return save(`${names.find((it) => !hooks.some(({ name }) => name === it))}`, { url, format }, "Added.");
  };
  const rows = hooks.map(({ name, host, locked_by, trouble }) =>
    h(
      "li",
      { key: name },
      h("span", {}, `${name}, at ${host}`, h("small", { "data-tone": "bad" }, trouble && `It ${trouble}.`)),
      locked_by
        ? h("small", {}, `Set by ${locked_by}`)
        : button("webhooks", "Remove", () => save(name, null, "Removed.")),
    ),
  );
  return panel(
    "Webhooks",
    note("The game posts joins, levels, loot, waves, bosses and sieges to each."),
    h("ul.people", {}, rows),
    notice("webhooks"),
    more(
      "Add a webhook",
      form(
        "new webhook",
        add,
        row(
          labelled("Its address", input("url", { type: "password" })),
          labelled("Format", select(FORMATS, { name: "format" })),
          h("button", {}, "Add"),
        ),
      ),
    ),
  );
}
