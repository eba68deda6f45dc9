// What became of each command.

import { h } from "./dom.js";

/** @import { Fate, Game } from "../game.js" */

/** @param {Fate} fate */
export const fateLine = ({ label, state, text }) =>
  h("p.fate", { "data-state": state }, h("b", {}, state), " ", label, text && `: ${text}`);

/** @param {Game} game */
export function latestFate({ fates, fighter }) {
  const hint = fighter && h("p.fate", {}, "Tap a monster to attack, or the ground to move.");
  return h("div.latest", { role: "status" }, fates.length ? fateLine(fates[0]) : hint);
}
