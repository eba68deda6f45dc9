// Plays the pictures of effects that viewers set off. As in overlay/view/field/spectacles.py.

import { LEAST_SPECTACLE_SIZE, MOST_SPECTACLES, SKY_HEIGHT, SPECTACLE_MS } from "../constants.js";

export class Spectacles {
  /** @type {CueOf<"Spectacle">[]} */
  #playing = [];

  /** @param {Cue[]} cues @param {number} nowMs */
  hear(cues, nowMs) {
    this.#playing = [...this.#playing, ...cues.filter((cue) => cue.cue === "Spectacle")]
      .filter(({ time_ms }) => Math.abs(nowMs - time_ms) < SPECTACLE_MS)
      .slice(-MOST_SPECTACLES);
  }

  /** @param {Stage} stage */
  paint(stage) {
    for (const { time_ms, sprays } of this.#playing) {
      for (const spray of sprays) paintSpray(stage, spray, stage.nowMs - time_ms);
    }
  }
}

/** @param {Stage} stage @param {Spray} spray @param {number} sinceMs */
function paintSpray({ pen, art, camera, size: unitSize }, spray, sinceMs) {
  const [cell, colour, at, afterMs, lastsMs, start, end, size, count, spread, turn] = spray;
  const age = (sinceMs - afterMs) / lastsMs;
  if (age < 0 || age > 1) return;
  const [[x, y], way] = [camera.toScreen(at), Math.sign(camera.across)];
  const sky = SKY_HEIGHT[camera.layout ?? "strip"];
  const manner = {
    flip: way,
    turn: turn * way,
    dye: colour || undefined,
    alpha: Math.min(10 * age, 8 - 8 * age),
  };
  const [name, scale] = [art.first(cell, "effect.bolt"), size * Math.max(unitSize, LEAST_SPECTACLE_SIZE)];
  for (let place = 0; place < count; place++) {
    // The golden angle spreads any number evenly.
    const far = spread * (1 - (1 - age) ** 3) * (0.7 + 0.15 * (place % 3));
    const across = start[0] + (end[0] - start[0]) * age + Math.cos(place * 2.4) * far;
    const up = start[1] + (end[1] - start[1]) * age + Math.sin(place * 2.4) * far;
    art.stamp(pen, name, x + way * across * sky, y - up * sky, scale, manner);
  }
}
