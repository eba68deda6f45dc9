// Celebrations on a hero: the spotlight, a level, a drop and a load banked. As in overlay/view/field/celebrations.py.

import { CELEBRATIONS, GOLD } from "../constants.js";
import { faded } from "./colours.js";
import { box, clamp } from "./shapes.js";

/** @type {{LASTS_MS: Counts, MOST: Counts}} */
const { LASTS_MS, MOST } = CELEBRATIONS;
const LIGHT = "#fff5b3";

/** @typedef {(stage: Stage, hero: Figure, age: number, moment: CueOf<"Moment">) => void} Painter */

/** @param {import("./art.js").Art} art @param {number} tier */
export const rarityColour = ({ index: { rarities } }, tier) => rarities[clamp(tier, 1, rarities.length) - 1];

export class Celebrations {
  /** @type {CueOf<"Moment">[]} */
  #playing = [];

  /** @param {Cue[]} cues @param {number} nowMs */
  hear(cues, nowMs) {
    const moments = [...this.#playing, ...cues.filter((cue) => cue.cue === "Moment")];
    const newest = new Map(moments.map((moment) => [`${moment.unit} ${moment.kind}`, moment]));
    // The rarest drops come first, and otherwise what began first plays to its end.
    const fresh = [...newest.values()]
      .filter(({ time_ms, kind }) => Math.abs(nowMs - time_ms) < LASTS_MS[kind])
      .sort((a, b) => b.tier - a.tier);
    this.#playing = Object.entries(MOST).flatMap(([kind, most]) =>
      fresh.filter((it) => it.kind === kind).slice(0, most),
    );
  }

  get spotlit() {
    return this.#playing.filter(({ kind }) => kind === "spotlight").map(({ unit }) => unit);
  }

  /** @param {Stage} stage @param {"spotlights" | "the rest"} which A spotlight goes just behind its hero. */
  paint(stage, which) {
    for (const moment of this.#playing) {
      const hero = stage.walkers.find(({ unit }) => unit.id === moment.unit);
      if (!hero || (moment.kind === "spotlight") !== (which === "spotlights")) continue;
      PAINTERS[moment.kind](
        stage,
        hero,
        Math.max(stage.nowMs - moment.time_ms, 0) / LASTS_MS[moment.kind],
        moment,
      );
    }
  }
}

/** @type {Record<string, Painter>} */
const PAINTERS = {
  spotlight({ pen, art, camera }, { x, y, scale }, age) {
    const [reach, top] = [11 * scale, Math.max(camera.ceiling, y - 260)];
    const alpha = Math.min(1, age * 30 + 0.3, (1 - age) * 10);
    for (let step = 0; step < 1; step += 1 / 8) {
      const half = reach * (0.35 + 0.65 * step);
      box(pen, faded(LIGHT, 0.5 * alpha), x - half, top + step * (y - top), 2 * half, (y - top) / 8);
    }
    const [pool, wave] = [(2.3 * reach) / art.cell("disc").width, (age * 6) % 1];
    const ripple = ((1 + wave) * 2.3 * reach) / art.cell("halo").width;
    art.stamp(pen, "disc", x, y, pool, { tall: pool * 0.4, dye: LIGHT, alpha: 0.9 * alpha });
    art.stamp(pen, "halo", x, y, ripple, { tall: ripple * 0.4, dye: GOLD, alpha: 1 - wave });
  },

  level({ pen, art, size: least }, { x, y }, age) {
    const [size, manner] = [Math.max(least, 1.5), { dye: GOLD, alpha: 3 - 3 * age }];
    const ring = size * (0.25 + 0.3 * age);
    art.stamp(pen, "ring", x, y, ring, { ...manner, tall: ring * 0.35 });
    art.stamp(pen, "chevron", x - 9 * size, y - ((age * 1.5) % 1) * 20 * size, size * 0.8, manner);
    art.stamp(pen, "chevron", x + 9 * size, y - ((age * 1.5 + 0.4) % 1) * 20 * size, size * 0.8, manner);
  },

  loot({ pen, art, size: least }, hero, age, { tier }) {
    const [size, alpha, dye] = [Math.max(least, 1.5), Math.min(1, 5 - 5 * age), rarityColour(art, tier)];
    const [x, y, beam] = [hero.x + 11 * size, hero.y + 2, (10 + 5 * tier) * size * Math.min(age * 4, 1)];
    const bounce = Math.abs(Math.cos(Math.min(age * 3, 1) * 1.5 * Math.PI)) * Math.max(1 - age * 3, 0);
    box(pen, faded(dye, 0.65 * alpha), x - 2.5 * size, y - beam, 5 * size, beam);
    art.stamp(pen, "chest", x, y - bounce * 26 * size, size * 0.8, { alpha });
    for (let star = 0; star < 4; star++) {
      const angle = (star * Math.PI) / 2 + age * 7;
      art.stamp(pen, "star", x + Math.cos(angle) * 8 * size, y + (Math.sin(angle) * 5 - 5) * size, size / 2, {
        dye,
        alpha,
      });
    }
  },

  deposit({ pen, art, battle, size }, { x, head }, age, { text }) {
    const material = battle.cast?.town.materials.find((name) => text.includes(name));
    const y = head - 22 * (1 - (1 - age) ** 2);
    art.stamp(pen, art.first(`load.${material}`, "load"), x, y, Math.max(size, 1.5), { alpha: 3 - 3 * age });
  },
};
