// One frame's units, placed on stream, as in overlay/view/drawing/stage.py.

import { SPRITE_SIZES, STAGE } from "../constants.js";
import { placeBuilding } from "../field/buildings.js";
import { clamp } from "../field/shapes.js";
import { placeWalker, zoomOf } from "../field/walkers.js";

const GROW_AFTER_S = 8;

/** Shrinks sprites as the crowd grows. It glides between a few crisp sizes, and is slow to grow back. */
export class CrowdSize {
  #size = 0;
  #goal = 0;
  #roomyS = 0;
  #layout = "";

  /** @param {number} walkers @param {number} heroes @param {Layout} layout @param {number} elapsedS */
  follow(walkers, heroes, layout, elapsedS) {
    // Counting a wave's monsters ahead of time keeps the size steady while they come and go.
    const count = Math.max(walkers, heroes * 1.3);
    const [fitting] = SPRITE_SIZES[layout].filter(([, most]) => count <= most || !most)[0];
    this.#roomyS = fitting > this.#goal ? this.#roomyS + elapsedS : 0;
    if (layout !== this.#layout) [this.#layout, this.#size, this.#goal] = [layout, fitting, fitting];
    else if (fitting < this.#goal || this.#roomyS > GROW_AFTER_S) this.#goal = fitting;
    this.#size += clamp(this.#goal - this.#size, -elapsedS, elapsedS);
    return this.#size;
  }
}

/** Fills its `town` and its `walkers`. @param {StreamStage} stage @param {(unit: Unit) => Point} placeOf @param {number[]} spotlit */
export function placeUnits(stage, placeOf, spotlit) {
  for (const unit of stage.battle.units.values()) {
    if (unit.look.role === "building") stage.town.push(...placeBuilding(stage, unit));
    else stage.walkers.push(sizedUp(stage, unit, placeOf(unit), spotlit.includes(unit.id)));
  }
}

/** @param {StreamStage} stage @param {Unit} unit @param {Point} at @param {boolean} spotlit */
function sizedUp(stage, unit, at, spotlit) {
  const [{ art, camera, size, isThrong }, isBoss] = [stage, unit.look.role === "boss"];
  const least = isThrong ? STAGE.BOSS_IN_A_THRONG[camera.layout] : STAGE.SMALLEST_BOSS;
  let scale = (isBoss ? Math.max(size * (camera.isLow ? 0.9 : 1.1), least) : size) * zoomOf(art, unit.look);
  if (spotlit) scale = Math.max(size * 1.3, STAGE.SMALLEST_SPOTLIT);
  const [feet, ceiling] = [camera.toScreen(at), camera.ceiling + (isBoss ? STAGE.PANEL_ROW : 0)];
  if (isBoss && camera.isLow) {
    // A boss on the far rows is drawn smaller and nearer, or its own bar would hide its head.
    const { height } = art.cell(art.spriteFor(unit.look.sprite, "boss"));
    scale = Math.min(scale, Math.max((feet[1] - ceiling) / height, STAGE.BOSS_IN_A_THRONG.strip));
    feet[1] = Math.max(feet[1], ceiling + height * scale);
  }
  return Object.assign(placeWalker(stage, unit, feet, scale, ceiling), { spotlit });
}
