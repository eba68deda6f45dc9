// Damage and heal numbers. Blows that land together add up. As in overlay/view/field/combat_text.py.

import { COMBAT_TEXT, GOLD, ICE, LIME, SALMON, WHITE } from "../constants.js";
import { clamp, numeral } from "./shapes.js";

const { LIFE_MS, MERGE_MS, FLASH_MS, LARGEST, MERGE_ACROSS, MERGE_DOWN } = COMBAT_TEXT;
/** Blows of one colour add up. @type {Record<string, string>} */
const HARMLESS = { heal: LIME, blocked: ICE, absorbed: ICE };

export class Amounts {
  /** @type {{bornMs: number, x: number, y: number, way: number, colour: string, total: number, critical: boolean}[]} */
  #numbers = [];
  /** When each unit began to flash. @type {Map<number, number>} */
  #flashedMs = new Map();

  /** @param {CueOf<"Amount">[]} blows @param {Stage} stage @param {number} most */
  hear(blows, { camera, walkers, battle, size, nowMs }, most) {
    // A unit under constant attack rests between flashes, or it would be white for good.
    for (const [id, sinceMs] of this.#flashedMs)
      if (Math.abs(nowMs - sinceMs) >= 6 * FLASH_MS) this.#flashedMs.delete(id);
    this.#numbers = this.#numbers.filter(({ bornMs }) => Math.abs(nowMs - bornMs) < LIFE_MS);
    for (const { time_ms, unit, at, source, amount, kind } of blows) {
      if (time_ms <= nowMs - MERGE_MS) continue;
      if (!HARMLESS[kind] && !this.#flashedMs.has(unit)) this.#flashedMs.set(unit, time_ms);
      // From over the head, so that a number does not hide who was hit.
      const [hit, [groundX, groundY]] = [walkers.find((each) => each.unit.id === unit), camera.toScreen(at)];
      const x = (hit ? hit.x : groundX) + camera.scroll;
      const y = Math.max(hit ? hit.head - 8 : groundY - 19 * size, camera.ceiling + 60);
      const colour = HARMLESS[kind] ?? (hit?.hostile || !battle.units.has(unit) ? WHITE : SALMON);
      let number = this.#numbers.find(
        (it) =>
          it.colour === colour &&
          nowMs - it.bornMs < MERGE_MS &&
          Math.abs(it.x - x) < MERGE_ACROSS &&
          Math.abs(it.y - y) < MERGE_DOWN,
      );
      if (!number) {
        if (this.#numbers.length >= most || (kind === "heal" && amount <= 0)) continue;
        const way = kind === "heal" ? 0 : (at[0] - source[0]) * camera.across >= 0 ? 1 : -1;
        number = { bornMs: time_ms, x, y, way, colour, total: 0, critical: false };
        this.#numbers.push(number);
      }
      number.total += amount;
      number.critical ||= kind === "crit";
    }
  }

  /** Whether it was hit a moment ago. @param {Unit} unit @param {number} nowMs */
  flashes = ({ id }, nowMs) => (this.#flashedMs.get(id) ?? Number.NEGATIVE_INFINITY) > nowMs - FLASH_MS;

  /** @param {Stage} stage */
  paint(stage) {
    const { pen, art, camera, nowMs } = stage;
    const scale = stage.size >= 2.5 && !camera.isLow ? 1 : 0.75;
    for (const { bornMs, way, colour, total, critical, ...born } of this.#numbers) {
      const age = clamp((nowMs - bornMs) / LIFE_MS, 0, 1);
      const flown = 1 - (1 - age) ** 2;
      const [x, y] = [born.x - camera.scroll + way * (4 + 14 * flown), born.y - 20 * flown];
      const manner = { dye: critical && colour === WHITE ? GOLD : colour, alpha: 4 - 4 * age };
      const size = scale * (critical ? 1.3 + Math.max(0.5 - 3 * age, 0) : 1);
      if (total > 0)
        numeral(stage, `${colour === LIME ? "+" : ""}${Math.min(total, LARGEST)}`, x, y, size, manner);
      else if (colour === ICE) art.stamp(pen, "effect.shield", x, y, 1.5, manner);
    }
  }
}
