// Telegraphs, shots, bursts and the numbers that fly off a blow.

import { GOLD, ICE, LIME, RED, SALMON, WHITE } from "../constants.js";
import { box, oval, shout, useFont } from "./shapes.js";

const BURST_MS = 520;
const AMOUNT_MS = 800;
const MOST_AMOUNTS = 6;
const CHEST = 8;
/** @type {Record<string, string>} */
const AMOUNT_COLOURS = { crit: GOLD, heal: LIME, blocked: ICE, absorbed: ICE };

/** @param {Stage} stage */
export function paintGroundEffects({ pen, art, battle, camera, nowMs }) {
  /** @param {number} radius @returns {Point} */
  const radii = (radius) => [radius * camera.across, radius * camera.down];
  for (const { at, radius, began_ms, lands_ms } of battle.field?.dangers ?? []) {
    const nearness = Math.min((nowMs - began_ms) / (lands_ms - began_ms), 1);
    oval(pen, RED, camera.toScreen(at), radii(radius), { alpha: 0.25 });
    oval(pen, RED, camera.toScreen(at), radii(radius * nearness), { alpha: 0.4 });
    oval(pen, SALMON, camera.toScreen(at), radii(radius), { line: 2 });
  }
  for (const cue of battle.cues) {
    const age = (nowMs - cue.time_ms) / BURST_MS;
    if (cue.cue !== "Burst" || !cue.radius || age < 0 || age > 1) continue;
    const [{ colour }, reach] = [art.effect(cue.effect), radii(cue.radius * (1 - 0.7 * (1 - age) ** 4))];
    oval(pen, colour, camera.toScreen(cue.at), reach, { alpha: 0.35 * (1 - age) });
    oval(pen, colour, camera.toScreen(cue.at), reach, { line: 2, alpha: 1 - age });
  }
}

/** @param {Stage} stage */
export function paintAirEffects({ pen, art, battle, camera, nowMs, size }) {
  const scale = Math.max(size * 0.8, 1);
  for (const cue of battle.cues) {
    if (cue.cue !== "Shot" && cue.cue !== "Burst") continue;
    const age = (nowMs - cue.time_ms) / (cue.cue === "Shot" ? Math.max(cue.flight_ms, 1) : BURST_MS);
    if (age < 0 || age > 1) continue;
    const [[fromX, fromY], [x, y]] = [camera.toScreen(cue.source), camera.toScreen(cue.at)];
    const { cell, colour } = art.effect(cue.effect);
    const [run, drop, chest] = [x - fromX, y - fromY, CHEST * size];
    if (cue.cue === "Shot") {
      const arc = 0.4 * Math.hypot(run, drop);
      const turn = Math.atan2(drop - arc * (1 - 2 * age), run);
      art.stamp(pen, cell, fromX + run * age, fromY + drop * age - arc * age * (1 - age) - chest, scale, {
        turn,
      });
      continue;
    }
    art.stamp(pen, cell, x, y - chest, scale * (1 + age), { flip: run < 0 ? -1 : 1, alpha: 2.5 - 5 * age });
    const spread = (1 - (1 - age) ** 3) * 12 * size;
    for (let spark = 0; spark < 4; spark++) {
      const angle = spark * 2.4 + cue.time_ms;
      box(pen, colour, x + Math.cos(angle) * spread, y - chest + Math.sin(angle) * spread * 0.6, 3, 3);
    }
  }
}

/** @param {Stage} stage */
export function paintAmounts({ pen, battle, camera, nowMs, size, own }) {
  // A player's view shows only the blows on their hero and on its target.
  const matters = (/** @type {number} */ id) =>
    !own || id === own.unit.id || (own.unit.target > 0 && battle.units.get(id)?.number === own.unit.target);
  const flying = battle.cues
    .filter((cue) => cue.cue === "Amount")
    .filter((cue) => matters(cue.unit))
    .filter((cue) => nowMs >= cue.time_ms && nowMs - cue.time_ms < AMOUNT_MS);
  useFont(pen, size > 2 ? 20 : 15);
  for (const { time_ms, at, amount, kind, unit } of size < 1.5 ? [] : flying.slice(0, MOST_AMOUNTS)) {
    const [[x, y], age] = [camera.toScreen(at), (nowMs - time_ms) / AMOUNT_MS];
    const colour = AMOUNT_COLOURS[kind] ?? (unit === own?.unit.id ? SALMON : WHITE);
    const drift = Math.sin(time_ms + amount) * 12 * size * age;
    pen.globalAlpha = Math.min(4 - 4 * age, 1);
    shout(pen, `${kind === "heal" ? "+" : ""}${amount}`, colour, x + drift, y - (8 + 14 * age) * size);
  }
  pen.globalAlpha = 1;
}
