// The Top tab: the channel's leaderboard, fetched only while it is looked at.

import { request } from "../net/api.js";
import { h } from "./dom.js";
import { note, section } from "./parts.js";

/** @import { Game } from "../game.js" */

const STALE_MS = 15_000;
const SHOWN = 20;

/** @param {Game} game */
export function leadersTab(game) {
  /** @type {Leader[]} */
  let players = [];
  let whyEmpty = "Loading…";
  let askedAt = -STALE_MS;
  /** The viewer's own XP when it was asked for. @type {number | undefined} */
  let askedWith;

  /** @param {string} channel */
  async function refresh(channel) {
    [askedAt, askedWith] = [performance.now(), game.hero?.xp];
    try {
      ({ players } = await request(`channels/${encodeURIComponent(channel)}/leaderboard`));
      whyEmpty = "Nobody has finished a wave yet.";
    } catch (error) {
      whyEmpty = /** @type {Error} */ (error).message;
    }
    game.changed();
  }

  return () => {
    const stale = performance.now() - askedAt >= STALE_MS || game.hero?.xp !== askedWith;
    if (game.guide && stale) refresh(game.guide.channel);
    const rows = players.map(({ user_id, name, shown_name, level, xp }, place) => {
      const mine = user_id === game.hero?.user_id;
      const cells = [place + 1, shown_name || name, level, xp].map((value) => h("td", {}, value));
      return (place < SHOWN || mine) && h("tr", { "aria-current": mine }, cells);
    });
    const heads = h(
      "tr",
      {},
      ["#", "Hero", "Level", "XP"].map((title) => h("th", { scope: "col" }, title)),
    );
    return section(
      "Top heroes",
      rows.length ? h("table", {}, h("thead", {}, heads), h("tbody", {}, rows)) : note(whyEmpty),
    );
  };
}
