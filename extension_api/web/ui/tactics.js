// Saved tactics: "when this happens, do that".

import { h } from "./dom.js";
import { entry, note, order, section } from "./parts.js";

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

/** The form's choices by their words, since a level or a class changes the list. @type {Record<string, string>} */
const picked = {};

/** @param {string} label @param {Option[]} among */
function picker(label, among) {
  const [chosen, fields] = among.find(([text]) => text === picked[label]) ?? among[0];
  const onchange = (/** @type {Event} */ event) => {
    picked[label] = /** @type {HTMLSelectElement} */ (event.currentTarget).value;
  };
  const options = among.map(([text]) => h("option", { key: text, selected: text === chosen }, text));
  const id = `tactic-${label}`;
  return { fields, controls: [h("label", { for: id }, label), h("select", { id, onchange }, options)] };
}

/** @param {Record<string, unknown>} deed @param {Record<string, unknown>} fields */
const isDeed = (deed, fields) => Object.keys(fields).every((name) => fields[name] === deed[name]);

/** @param {Game} game @param {Hero} hero */
export function tactics(game, hero) {
  const options = deeds(game, hero);
  const commands = /** @type {Tactic[]} */ (hero.tactic_commands);
  const saved = commands.map(({ trigger, below, do: deed }, place) => {
    const known = options.find(([, fields]) => isDeed(deed, fields));
    const remove = order(
      game,
      "Remove",
      { type: "tactics", drop: { trigger, below, do: deed } },
      { says: `Remove tactic ${place + 1}` },
    );
    // One from chat may be none of the form's. It is spelt "when CONDITION DEED".
    const words = known?.[0] ?? hero.tactics[place].split(" ").slice(2).join(" ");
    return entry(
      `When ${occasion({ trigger, below })}`,
      words,
      h("div", { key: hero.tactics[place] }, remove),
    );
  });
  const [when, then] = [picker("When", OCCASIONS), picker("Then", options)];
  const wanted = () =>
    /** @type {Tactic} */ ({
      type: "when",
      ...picker("When", OCCASIONS).fields,
      do: picker("Then", options).fields,
    });
  const replaces = commands.find((old) => old.trigger === when.fields.trigger && isDeed(old.do, then.fields));
  const full = commands.length >= (game.guide?.most_tactics ?? Number.POSITIVE_INFINITY);
  const save = {
    type: "button",
    disabled: game.line !== "online" || (full && !replaces),
    // Read at the press, which may come before the next redraw.
    onclick: () => game.send("Save tactic", wanted()),
  };
  return section(
    "Tactics",
    h("div", {}, saved.length ? saved : note("Your hero follows these while you are away.")),
    h("div.tactic", {}, when.controls, then.controls, h("button", save, "Save tactic")),
    replaces && replaces.below !== when.fields.below && note(`This replaces the one at ${replaces.below}%.`),
    full && note(`A hero keeps ${commands.length} tactics. Remove one to add another.`),
  );
}
