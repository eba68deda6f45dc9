// Shots in flight and bursts, each within a budget. As in overlay/view/field/effects.py.

import { EFFECT_STYLES, EFFECTS } from "../constants.js";
import { circle } from "./shapes.js";

const { MOST_SHOTS, MOST_BURSTS, MOST_AREAS, BURST_MS, SPARKS, CHEST } = EFFECTS;

/** @typedef {CueOf<"Shot" | "Burst">} Effect */

/** @param {Effect} cue */
const nameOf = ({ effect }) => (effect in EFFECT_STYLES ? effect : "bolt");
/** @param {Effect} cue */
const lastsMs = (cue) => (cue.cue === "Shot" ? cue.flight_ms : BURST_MS);

/** Drops what has ended, and takes the newest while there is room. @template {Effect} T @param {T[]} playing @param {T[]} news @param {number} most @param {number} nowMs */
const refilled = (playing, news, most, nowMs) =>
  [...playing, ...news.reverse()]
    .filter((cue) => Math.abs(nowMs - cue.time_ms) < Math.max(lastsMs(cue), 100))
    .slice(0, most);

/** Each with its age, from 0 to 1. @template {Effect} T @param {T[]} cues @param {number} nowMs */
const aged = (cues, nowMs) =>
  cues
    .map((cue) => ({ cue, age: (nowMs - cue.time_ms) / Math.max(lastsMs(cue), 1) }))
    .filter(({ age }) => age >= 0 && age <= 1);

export class Effects {
  /** @type {CueOf<"Shot">[]} */
  #shots = [];
  // Strikes and areas are apart, so that a hail of plain blows never crowds out a spell.
  /** @type {CueOf<"Burst">[]} */
  #strikes = [];
  /** @type {CueOf<"Burst">[]} */
  #areas = [];

  /** @param {Cue[]} cues @param {number} nowMs */
  hear(cues, nowMs) {
    const bursts = cues.filter((cue) => cue.cue === "Burst");
    this.#shots = refilled(
      this.#shots,
      cues.filter((cue) => cue.cue === "Shot"),
      MOST_SHOTS,
      nowMs,
    );
    this.#strikes = refilled(
      this.#strikes,
      bursts.filter((cue) => cue.radius <= 0),
      MOST_BURSTS,
      nowMs,
    );
    this.#areas = refilled(
      this.#areas,
      bursts.filter((cue) => cue.radius > 0),
      MOST_AREAS,
      nowMs,
    );
  }

  /** @param {Stage} stage */
  paintOnTheGround(stage) {
    for (const shape of ["disc", "ring"]) {
      for (const { cue, age } of aged(this.#areas, stage.nowMs)) {
        const alpha = shape === "ring" ? 2.5 * (1 - age) : 0.45 * (1 - age);
        const reach = cue.radius * (1 - 0.7 * (1 - age) ** 4);
        circle(stage, shape, cue.at, reach, EFFECT_STYLES[nameOf(cue)].colour, alpha);
      }
    }
  }

  /** @param {Stage} stage */
  paintInTheAir(stage) {
    const { pen, art, camera, nowMs } = stage;
    const [size, chest] = [Math.max(stage.size * 0.8, 1), CHEST * stage.size];
    for (const { cue, age } of aged(this.#shots, nowMs)) paintFlight(stage, cue, age, size, chest);
    const bursts = aged([...this.#strikes, ...this.#areas], nowMs);
    for (const { cue, age } of bursts) {
      const [x, y] = camera.toScreen(cue.at);
      const flip = (cue.at[0] - cue.source[0]) * camera.across >= 0 ? 1 : -1;
      art.stamp(pen, `effect.${nameOf(cue)}`, x, y - chest, size * (1 + age), { flip, alpha: 2.5 - 5 * age });
    }
    for (const { cue, age } of bursts) paintSparks(stage, cue, age, size, chest);
  }
}

/** @param {Stage} stage @param {CueOf<"Shot">} cue @param {number} flown @param {number} size @param {number} chest */
function paintFlight({ pen, art, camera, nowMs }, cue, flown, size, chest) {
  const { arc, spin, upright } = EFFECT_STYLES[nameOf(cue)];
  const [[fromX, fromY], [toX, toY]] = [camera.toScreen(cue.source), camera.toScreen(cue.at)];
  const [run, drop] = [toX - fromX, toY - fromY];
  const peak = Math.min(Math.hypot(run, drop) * (0.04 + 0.14 * arc), 12 * camera.down + 20);
  const y = fromY + drop * flown - 4 * peak * flown * (1 - flown) - chest;
  const turn = (Math.atan2(drop - 4 * peak * (1 - 2 * flown), run) + (spin * nowMs) / 70) * (1 - upright);
  art.stamp(pen, `effect.${nameOf(cue)}`, fromX + run * flown, y, size, { turn });
}

/** @param {Stage} stage @param {CueOf<"Burst">} cue @param {number} age @param {number} size @param {number} chest */
function paintSparks({ pen, art, camera }, cue, age, size, chest) {
  const { sparks, colour, rise } = EFFECT_STYLES[nameOf(cue)];
  const [[x, foot], spread] = [camera.toScreen(cue.at), 1 - (1 - age) ** 3];
  const wide = spread * Math.max(cue.radius * Math.abs(camera.across), 11 * size);
  const tall = spread * Math.max(cue.radius * camera.down, 7 * size);
  const y = foot - chest - rise * (age - 0.3) * 14 * size;
  const [count, scale] = cue.radius > 0 ? [SPARKS, size] : [3, 0.7 * size];
  for (let spark = 0; spark < count; spark++) {
    // The golden angle spreads any number of sparks evenly.
    const [angle, far] = [
      (cue.time_ms % 7) + x + camera.scroll + spark * 2.4,
      0.55 + (0.45 * (spark % 3)) / 2,
    ];
    const manner = { dye: colour, alpha: 3 - 3 * age };
    art.stamp(pen, sparks, x + Math.cos(angle) * far * wide, y + Math.sin(angle) * far * tall, scale, manner);
  }
}
