// The town's chronicle, fetched only while it is looked at. It is there between streams too.

import { request } from "../net/api.js";

/** @import { Game } from "../game.js" */

const STALE_MS = 15_000;

/** Returns what gives the chronicle, or else why there is none. @param {Game} game */
export function annals(game) {
  /** @type {Chronicle | string} */
  let known = "Loading…";
  let askedAt = -STALE_MS;
  let askedWith = "";

  /** @param {string} channel */
  async function refresh(channel) {
    try {
      known = await request(`channels/${encodeURIComponent(channel)}/chronicle`);
    } catch (error) {
      if (typeof known === "string") known = /** @type {Error} */ (error).message;
    }
    game.changed();
  }

  return () => {
    // Pay or a donation has changed it.
    const purse = JSON.stringify([game.hero?.xp, game.hero?.gold, game.hero?.materials]);
    if (game.guide && (performance.now() - askedAt >= STALE_MS || purse !== askedWith)) {
      [askedAt, askedWith] = [performance.now(), purse];
      refresh(game.guide.channel);
    }
    return known;
  };
}
