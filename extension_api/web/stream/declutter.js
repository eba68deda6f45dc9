// Draws walkers a little way from where they stand, so that a melee is figures and not a heap.
// As in overlay/view/field/declutter.py.

import { DECLUTTER, FIELD, LANE_MOST_NUDGE, LANE_OWN_SPACE, Pose } from "../constants.js";
import { clamp } from "../field/shapes.js";
import { zoomOf } from "../field/walkers.js";

const { MOST_NUDGE, MOST_WALKERS, OWN_SPACE, PULL_BACK, SETTLES_PER_S } = DECLUTTER;

/** Where a walker is drawn, and half the width and height that it keeps to itself. @typedef {{x: number, y: number, wide: number, tall: number}} Spot */

export class Declutter {
  /** In world units. @type {Map<number, Point>} */
  #nudges = new Map();

  /** @param {Unit} unit @returns {Point} */
  nudgeOf = ({ id }) => this.#nudges.get(id) ?? [0, 0];

  /** Moves each nudge on, for the next frame. @param {StreamStage} stage @param {number} elapsedS */
  spread(stage, elapsedS) {
    const [units, step] = [[...stage.battle.units.values()], Math.min(elapsedS * SETTLES_PER_S, 0.6)];
    const walking = units.filter(({ look, pose }) => look.role !== "building" && pose !== Pose.DEAD);
    // Past this many, no one figure can be followed anyway.
    const kept = walking.length > MOST_WALKERS ? 1 - step / 2 : 1;
    const nudges = new Map(units.map((unit) => [unit.id, scaled(this.nudgeOf(unit), kept)]));
    if (walking.length <= MOST_WALKERS) {
      const spots = walking.map((unit) => this.#spotOf(stage, unit));
      for (const [place, unit] of walking.entries()) {
        nudges.set(unit.id, nudged(stage, unit, this.nudgeOf(unit), pushOn(spots[place], spots), step));
      }
    }
    this.#nudges = nudges;
  }

  /** What flies from or at a walker follows its picture. @param {Cue} cue @param {Iterable<Unit>} units @returns {Cue} */
  aimed(cue, units) {
    if (cue.cue !== "Shot" && cue.cue !== "Burst") return cue;
    const all = [...units];
    return { ...cue, source: this.#moved(cue.source, all), at: this.#moved(cue.at, all) };
  }

  /** By the nudge of whoever stands nearest, if that is within one world unit. @param {Point} point @param {Unit[]} units @returns {Point} */
  #moved([x, y], units) {
    let [nudge, least] = [[0, 0], 1];
    for (const unit of units) {
      const gap = (unit.at[0] - x) ** 2 + (unit.at[1] - y) ** 2;
      if (gap < least) [nudge, least] = [this.nudgeOf(unit), gap];
    }
    return [x + nudge[0], y + nudge[1]];
  }

  /** @param {StreamStage} stage @param {Unit} unit @returns {Spot} */
  #spotOf({ art, camera, size }, unit) {
    const [nudge, own] = [this.nudgeOf(unit), camera.layout === "lane" ? LANE_OWN_SPACE : OWN_SPACE];
    const [x, y] = camera.toScreen([unit.at[0] + nudge[0], unit.at[1] + nudge[1]]);
    const { width, height } = art.cell(art.spriteFor(unit.look.sprite, unit.look.role));
    const half = (zoomOf(art, unit.look) * size) / 2;
    // The ids part two who stand on one spot.
    return {
      x: x + (unit.id % 7) * 0.1,
      y: y + (unit.id % 3) * 0.1,
      wide: width * half * own[0],
      tall: height * half * own[1],
    };
  }
}

/** @param {Point} point @param {number} share @returns {Point} */
const scaled = ([x, y], share) => [x * share, y * share];

/** In points. @param {Spot} spot @param {Spot[]} spots @returns {Point} */
function pushOn({ x, y, wide, tall }, spots) {
  let [pushX, pushY] = [0, 0];
  for (const other of spots) {
    const width = wide + other.wide;
    if (Math.abs(x - other.x) >= width) continue;
    // Gaps as shares of the space that the pair needs.
    const [across, down] = [(x - other.x) / width, (y - other.y) / (tall + other.tall)];
    const apart = Math.hypot(across, down) + 1e-6;
    // The smaller of two gives way.
    const force = ((Math.max(1 - apart, 0) / apart) * other.wide) / width;
    pushX += across * force;
    pushY += down * force;
  }
  return [2 * wide * pushX, 2 * tall * pushY];
}

/** @param {StreamStage} stage @param {Unit} unit @param {Point} nudge @param {Point} push @param {number} step @returns {Point} */
function nudged({ battle, camera }, { at }, [x, y], push, step) {
  const [mostAcross, mostDown] = camera.layout === "lane" ? LANE_MOST_NUDGE : [MOST_NUDGE, MOST_NUDGE];
  const down = push[1] / camera.down;
  const across = (push[0] - down * camera.lean) / camera.across;
  const toX = clamp(x + step * (across - PULL_BACK * x), -mostAcross, mostAcross);
  const toY = clamp(
    clamp(y + step * (down - PULL_BACK * y), -mostDown, mostDown),
    -at[1],
    FIELD.HEIGHT - at[1],
  );
  const isInABuilding = battle.buildings.some(
    (it) =>
      Math.abs(at[0] + toX - it.unit.at[0]) < it.wide + 0.5 &&
      Math.abs(at[1] + toY - it.unit.at[1]) < it.tall + 0.5,
  );
  return isInABuilding ? scaled([x, y], 1 - step) : [toX, toY];
}
