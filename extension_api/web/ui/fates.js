// What became of each command.

import { h } from "./dom.js";

/** @import { Fate, Game } from "../game.js" */

/** @param {Fate} fate */
export const fateLine = ({ label, state, text }) =>
  h("p.fate", { "data-state": state }, h("b", {}, state), " ", label, text && `: ${text}`);

/** @param {Game} game @param {boolean} covered Whether a tab has taken the field's place. */
export function latestFate({ fates, fighter }, covered) {
  const hint = fighter && !covered && h("p.fate", {}, "Tap a monster to attack, or the ground to move.");
  return h("div.latest", { role: "status" }, fates.length ? fateLine(fates[0]) : hint);
}
