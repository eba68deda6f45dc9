// The field between two frames: who stands where, and the battle's clock.

import { CLOTH_BRIGHTNESS, LEGIBLE_BRIGHTNESS, Pose } from "./constants.js";
import { brightened, complexionOf } from "./field/colours.js";
import { styleOf } from "./field/outfit.js";
import { readHud } from "./hud/wire.js";

// With no frame for this long the battle has paused, so the clock stops too.
const COAST_MS = 400;
const CUE_MS = 3000;
const MOST_CUES = 300;

/** @param {Unit} unit */
export const isFoe = (unit) => unit.number > 0 && unit.pose !== Pose.DEAD;

export class Battle {
  /** @type {Cast | null} */
  cast = null;
  /** @type {Field | null} */
  field = null;
  /** @type {Map<number, Unit>} */
  units = new Map();
  /** @type {Map<number, Plate>} */
  plates = new Map();
  /** With half of each one's width and height. @type {{unit: Unit, wide: number, tall: number}[]} */
  buildings = [];
  /** @type {Cue[]} */
  cues = [];
  /** @type {Hud | undefined} */
  hud;
  /** Those that `hud` was read with. @type {unknown} */
  #hudChanges;
  #arrivedAt = 0;
  #gapMs = 100;

  /** @param {Cast} cast */
  takeCast(cast) {
    this.cast = cast;
    this.hud = cast.hud && readHud(cast.hud);
    this.#hudChanges = undefined;
    this.plates.clear();
    for (const [unit, row] of Object.entries(cast.plates)) {
      const [userId, name, login, colour, level, weaponTier, armourTier, title = "", style] = row;
      const shades = {
        colour: brightened(colour, LEGIBLE_BRIGHTNESS),
        dye: brightened(colour, CLOTH_BRIGHTNESS),
      };
      this.plates.set(Number(unit), {
        name,
        login,
        level,
        title,
        style: styleOf(style),
        ...shades,
        complexion: complexionOf(userId),
        weaponTier,
        armourTier,
      });
    }
  }

  /** @param {Field} field */
  takeField(field) {
    const gapMs = field.time_ms - (this.field?.time_ms ?? Number.NEGATIVE_INFINITY);
    const continues = gapMs >= 0 && gapMs < 1000;
    const units = new Map();
    for (const [row, record] of field.records.entries()) {
      const look = this.cast?.looks[record.lookIndex];
      const before = continues ? this.units.get(record.id) : undefined;
      const poseSinceMs = before?.pose === record.pose ? before.poseSinceMs : field.time_ms - gapMs / 2;
      const from = before ? this.place(before) : record.at;
      if (look) units.set(record.id, { ...record, look, row, from, poseSinceMs });
    }
    const fresh = this.cues.filter((cue) => continues && field.time_ms - cue.time_ms < CUE_MS);
    this.cues = [...fresh, ...field.cues].slice(-MOST_CUES);
    this.units = units;
    this.buildings = [...units.values()].flatMap((unit) => {
      const extent = this.cast?.extents[unit.id];
      return extent ? [{ unit, wide: extent[0], tall: extent[1] }] : [];
    });
    this.field = field;
    if (field.hud_changes && field.hud_changes !== this.#hudChanges && this.cast?.hud) {
      this.hud = readHud(this.cast.hud, field.hud_changes);
      this.#hudChanges = field.hud_changes;
    }
    if (continues) this.#gapMs = Math.min(Math.max(gapMs, 50), COAST_MS);
    this.#arrivedAt = performance.now();
  }

  /** The battle's time, for cooldowns. */
  get nowMs() {
    const coastMs = this.field?.status.paused ? 0 : COAST_MS;
    return (this.field?.time_ms ?? 0) + Math.min(performance.now() - this.#arrivedAt, coastMs);
  }

  /** The picture runs one frame behind, so that it can glide towards the newest. */
  get shownMs() {
    return this.nowMs - this.#gapMs;
  }

  /** @param {Unit} unit @returns {Point} */
  place({ from, at }) {
    const blend = Math.min((performance.now() - this.#arrivedAt) / this.#gapMs, 1);
    return [from[0] + (at[0] - from[0]) * blend, from[1] + (at[1] - from[1]) * blend];
  }

  get foes() {
    return [...this.units.values()].filter(isFoe);
  }

  /** @param {Hero | null} hero */
  targetOf(hero) {
    const number = this.units.get(hero?.unit ?? -1)?.target;
    return this.foes.find((foe) => foe.number === number);
  }
}
