// Saved tactics: "when this happens, do that".

import { h } from "./dom.js";
import { entry, note, section } from "./parts.js";

/** @import { Game } from "../game.js" */
/** @typedef {[label: string, fields: Record<string, unknown>]} Option */

export const POLICIES = /** @type {const} */ ([
  ["nearest", "Nearest"],
  ["least-hp", "Weakest"],
  ["most-hp", "Toughest"],
  ["most-dmg", "Deadliest"],
]);
const WATCHED = { hp: "my health", gate: "the gate", keep: "the keep" };

/** @param {Record<string, unknown>} tactic */
function occasion({ trigger, below }) {
  const watched = Object.entries(WATCHED).find(([name]) => name === trigger);
  return watched ? `${watched[1]} is below ${below}%` : "a boss appears";
}

/** @type {Option[]} */
const OCCASIONS = [
  ...Object.keys(WATCHED).flatMap((trigger) => [30, 50, 75].map((below) => ({ trigger, below }))),
  { trigger: "boss" },
].map((fields) => [occasion(fields), fields]);

/** @param {Game} game @param {Hero} hero @returns {Option[]} */
function deeds(game, hero) {
  /** @type {(label: string, command: Command) => Option} */
  const option = (label, command) => [label, command];
  const known = hero.skills.filter((skill) => !skill.unlocks_at);
  return [
    ...hero.items.map(({ name, slot }) => option(`use ${name}`, { type: "use", slot })),
    ...known.map(({ name, slot }) => option(`cast ${name}`, { type: "skill", slot })),
    ...POLICIES.map(([policy, name]) =>
      option(`attack the ${name.toLowerCase()}`, { type: "attack", policy }),
    ),
    ...Object.keys(game.guide?.zones ?? {}).map((place) =>
      option(`go to the ${place}`, { type: "goto", place }),
    ),
  ];
}

/** @param {Game} game @param {Hero} hero */
export function tactics(game, hero) {
  const options = deeds(game, hero);
  const commands = /** @type {Tactic[]} */ (hero.tactic_commands);
  const saved = commands.map((tactic, place) => {
    /** @type {Record<string, unknown>} */
    const deed = tactic.do;
    const known = options.find(([, fields]) =>
      Object.keys(fields).every((name) => fields[name] === deed[name]),
    );
    // The game can only drop them all, so the others are saved again.
    const onclick = () => {
      game.send("Remove tactic", { type: "tactics", clear: true });
      for (const other of commands) if (other !== tactic) game.send("Keep tactic", other);
    };
    const props = {
      type: "button",
      "aria-label": `Remove tactic ${place + 1}`,
      disabled: !game.fighter,
      onclick,
    };
    return entry(`When ${occasion(tactic)}`, known?.[0] ?? hero.tactics[place], h("button", props, "Remove"));
  });
  const onclick = (/** @type {MouseEvent} */ event) => {
    const form = /** @type {HTMLElement} */ (event.currentTarget).closest(".tactic");
    const [when, deed] = [...(form?.querySelectorAll("select") ?? [])].map((select) =>
      JSON.parse(select.value),
    );
    game.send("Save tactic", { type: "when", ...when, do: deed });
  };
  /** @param {string} label @param {Option[]} among */
  const pick = (label, among) => [
    h("label", { for: `tactic-${label}` }, label),
    h(
      "select",
      { id: `tactic-${label}` },
      among.map(([text, fields]) => h("option", { value: JSON.stringify(fields) }, text)),
    ),
  ];
  const save = h("button", { type: "button", disabled: !game.fighter, onclick }, "Save tactic");
  return section(
    "Tactics",
    h("div", {}, saved.length ? saved : note("Your hero follows these while you are away.")),
    h("div.tactic", {}, pick("When", OCCASIONS), pick("Then", options), save),
  );
}
