// The line on stream that teaches the chat commands.

import { h } from "./dom.js";

const HINT_MS = 7000;
const IN_A_WAVE = [
  ["attack 3", "picks a monster by its number"],
  ["skill 1", "casts your first skill"],
  ["goto gate", "moves you to a zone"],
  ["me", "shows where your hero is"],
  ["use 1", "drinks a potion"],
  ["goto e2", "moves you to a cell"],
];
const IN_A_BREAK = [
  ["gather", "brings in what the town lacks"],
  ["vote", "lists what to build next"],
  ["build", "helps raise the project"],
  ["shop", "lists what your gold buys"],
  ["repair", "mends the walls"],
  ["help", "lists the commands"],
];

/** @param {import("../game.js").Game} game */
export function hint({ battle, guide }) {
  const turn = Math.floor(performance.now() / HINT_MS);
  const phase = battle.field?.status.phase ?? "rest";
  const hints = phase === "wave" ? IN_A_WAVE : IN_A_BREAK;
  const classes = guide?.classes.slice(0, 6).map(({ id }) => id) ?? [];
  // Every third hint is for newcomers.
  const [command, meaning] =
    phase === "rest" || turn % 3 === 0
      ? ["join", `to defend the keep: ${classes.join(", ")}`]
      : hints[(turn - Math.ceil(turn / 3)) % hints.length];
  return h("p.hint", {}, h("span", { "data-tone": "good" }, `${guide?.prefix}${command}`), ` ${meaning}`);
}
