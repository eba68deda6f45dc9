// The state of the battle: the keep, the wave, the boss and the news.

import { h } from "./dom.js";
import { icon, meter } from "./parts.js";

/** @import { Art } from "../field/art.js" */
/** @import { Game } from "../game.js" */

const BANNER_MS = 2500;

/** @param {Game} game @param {Art} art */
export function statusBar({ battle }, art) {
  const status = battle.field?.status;
  if (!status) return h("div.status", {}, h("span.wave", {}, "CHATKEEP"));
  const { keep_health: health, phase } = status;
  const seconds = Math.max(0, Math.ceil((status.starts_ms - battle.nowMs) / 1000));
  const doing = { wave: `${status.monsters_left} left`, break: `in ${seconds}s`, rest: "waits" }[phase];
  return h(
    "div.status",
    {},
    icon(art, "castle", 18),
    meter("The keep's health", health, health > 0.3 ? "green" : "red", `${Math.ceil(health * 100 - 0.001)}%`),
    h(
      "span.wave",
      { "data-tone": status.enraged && "bad" },
      `${status.enraged ? "RAGE" : "WAVE"} ${status.wave}`,
    ),
    h("span", {}, icon(art, "skull", 18), doing),
    h("span", { title: "Heroes on the field" }, icon(art, "helm", 18), status.heroes),
  );
}

/** The boss's health in a wave, and what comes next in a break. @param {Game} game @param {Art} art */
export function threat({ battle }, art) {
  const boss = battle.foes.find((foe) => foe.look.role === "boss");
  if (boss)
    return h("div.threat", {}, meter("The boss", boss.health, "red", `${boss.look.name} ${boss.number}`));
  const status = battle.field?.status;
  if (status?.phase !== "break" || !status.coming.length) return null;
  const coming = status.coming.slice(0, 5).map((sprite) => icon(art, art.spriteFor(sprite, "monster"), 22));
  return h("div.threat", { "data-tone": status.boss_next && "bad" }, status.boss_next || "Next", coming);
}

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
  if (battle.field?.status.paused) return h("p.banner", {}, "Paused");
  const lines = battle.field?.headlines ?? [];
  const line = lines.filter((each) => each.banner && battle.nowMs - each.time_ms < BANNER_MS).pop();
  return line && h("p.banner", { "data-tone": line.tone }, line.text);
}

/** Why there is no battle to see, else nothing. @param {Game} game */
export function outage({ line, refusal }) {
  if (line === "online") return "";
  if (line === "offline" || refusal?.code === "unknown_channel")
    return "The stream is offline. The game comes back with it.";
  if (refusal?.code === "expired_token") return "Your session has run out. If this stays, reload the page.";
  if (refusal) return `The game turned this page away. ${refusal.message}`;
  return line === "connecting"
    ? "Connecting…"
    : "The game is not answering: the stream may be offline. Reconnecting…";
}
