// Names take turns when there is no room for all, as in overlay/view/nameplates/rota.py.

import { NAME_LONG_WAIT_MS, NAME_READ_MS, NAME_TURN_MS, NAME_WAIT_MS, ROTA } from "../../constants.js";

/** How long its name has been on show, and how long since it was read. @typedef {{shownMs: number, waitedMs: number}} Turn */

/** Its strength, and what decides between equals. The greater wins. @param {Turn} turn */
export function claimOf({ shownMs, waitedMs }) {
  if (waitedMs >= NAME_LONG_WAIT_MS) return [ROTA.LONG_OVERDUE, waitedMs];
  if (shownMs === ROTA.UNNAMED) return [waitedMs >= NAME_WAIT_MS ? ROTA.OVERDUE : ROTA.WAITING, waitedMs];
  return shownMs < NAME_TURN_MS ? [ROTA.IN_ITS_TURN, shownMs] : [ROTA.HAD_ITS_TURN, -shownMs];
}

export class Rota {
  /** @type {Map<number, Turn>} */
  #turns = new Map();

  /** A newcomer is due at once. @param {number} id @returns {Turn} */
  turnOf = (id) => this.#turns.get(id) ?? { shownMs: ROTA.UNNAMED, waitedMs: NAME_WAIT_MS };

  /** @param {number[]} ids @param {number} elapsedMs */
  advance(ids, elapsedMs) {
    this.#turns = new Map(ids.map((id) => [id, this.turnOf(id)]));
    for (const turn of this.#turns.values()) {
      if (turn.shownMs !== ROTA.UNNAMED) turn.shownMs += elapsedMs;
      // A name that was pushed out too soon to be read keeps its place in the line.
      turn.waitedMs = turn.shownMs >= NAME_READ_MS ? 0 : turn.waitedMs + elapsedMs;
    }
  }

  /** @param {Set<number>} named */
  note(named) {
    for (const [id, turn] of this.#turns)
      turn.shownMs = named.has(id) ? Math.max(turn.shownMs, 0) : ROTA.UNNAMED;
  }
}
