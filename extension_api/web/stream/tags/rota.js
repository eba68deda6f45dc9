// Names take turns when there is no room for all, as in overlay/view/nameplates/rota.py.

import { NAME_LONG_WAIT_MS, NAME_TURN_MS, NAME_WAIT_MS, ROTA } from "../../constants.js";

/** Its strength, and what decides between equals. The greater wins. @param {boolean} isNamed @param {number} forMs */
export function claimOf(isNamed, forMs) {
  if (isNamed) return forMs < NAME_TURN_MS ? [ROTA.IN_ITS_TURN, forMs] : [ROTA.HAD_ITS_TURN, -forMs];
  if (forMs >= NAME_LONG_WAIT_MS) return [ROTA.LONG_OVERDUE, forMs];
  return [forMs >= NAME_WAIT_MS ? ROTA.OVERDUE : ROTA.WAITING, forMs];
}

export class Rota {
  /** For each unit, whether it is named, and for how long it has been so. @type {Map<number, {isNamed: boolean, forMs: number}>} */
  #turns = new Map();

  /** @param {number} id */
  turnOf = (id) => this.#turns.get(id) ?? { isNamed: false, forMs: NAME_WAIT_MS };

  /** @param {number[]} ids @param {number} elapsedMs */
  advance(ids, elapsedMs) {
    this.#turns = new Map(ids.map((id) => [id, this.turnOf(id)]));
    for (const turn of this.#turns.values()) turn.forMs += elapsedMs;
  }

  /** @param {Set<number>} named */
  note(named) {
    for (const [id, turn] of this.#turns) {
      if (turn.isNamed !== named.has(id)) Object.assign(turn, { isNamed: !turn.isNamed, forMs: 0 });
    }
  }
}
