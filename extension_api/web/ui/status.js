// The state of the battle: the keep, the wave, the boss and the news.

import { BANNER_MS, BANNER_TONES, PAUSED, SMALL_TEXT } from "../constants.js";
import { drawWidgets } from "../hud/widgets.js";
import { h } from "./dom.js";
import { isACrisis } from "./siege.js";

/** @import { Art } from "../field/art.js" */
/** @import { Game } from "../game.js" */

/** @param {Game} game @param {Art} art */
export const statusBar = ({ hud, battle }, art) =>
  h("div.status.widgets", {}, drawWidgets(art, battle.nowMs, hud.status.widgets));

/** @param {Game} game @param {Art} art */
export const threats = ({ hud, battle }, art) =>
  h(
    "div.threats",
    {},
    hud.threats
      .filter((panel) => !isACrisis(panel))
      .map(({ widgets }) => h("div.widgets", {}, drawWidgets(art, battle.nowMs, widgets, SMALL_TEXT))),
  );

/** @param {Game} game @param {number} most */
export function feed({ battle }, most) {
  const lines = (battle.field?.headlines ?? []).filter((line) => !line.banner).slice(-most);
  return h(
    "div.feed",
    {},
    lines.map(({ text, tone }) => h("p", { "data-tone": tone }, text)),
  );
}

/** @param {Game} game */
export function banner({ battle }) {
  if (battle.field?.status.paused) return h("p.banner", {}, PAUSED);
  const lines = battle.field?.headlines ?? [];
  const line = lines.filter((each) => each.banner && battle.nowMs - each.time_ms < BANNER_MS).pop();
  return line && h("p.banner", { "data-tone": BANNER_TONES[line.tone] }, line.text);
}

/** What the field would say of a stopped game, for a tab that has taken its place. @param {Game} game */
export function stoppage(game) {
  const words = outage(game) || (game.battle.field?.status.paused && PAUSED);
  return words && h("p.stoppage", { role: "alert" }, words);
}

/** Why there is no battle to see, else nothing. @param {Game} game */
export function outage({ line, refusal }) {
  if (line === "online") return "";
  if (line === "offline" || refusal?.code === "unknown_channel")
    return "The stream is offline. The game comes back with it.";
  if (refusal?.code === "expired_token") return "Your session has run out. If this stays, reload the page.";
  if (refusal?.code === "too_many_sockets") return refusal.message;
  if (refusal) return `The game turned this page away. ${refusal.message}`;
  return line === "connecting"
    ? "Connecting…"
    : "The game is not answering: the stream may be offline. Reconnecting…";
}
