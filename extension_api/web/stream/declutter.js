// Draws walkers a little way from where they stand, so that a melee is figures and not a heap.
// As in overlay/view/field/declutter.py.

import {
  DECLUTTER,
  FIELD,
  LANE_GAP,
  LANE_GAP_IN_A_WAVE,
  LANE_MOST_FILLED,
  LANE_MOST_NUDGE,
  LANE_SIDES_APART,
  LANE_STAYS_PUT,
  Pose,
} from "../constants.js";
import { clamp } from "../field/shapes.js";
import { isHostile, zoomOf } from "../field/walkers.js";
import { lineUp } from "./lining_up.js";

const { MOST_NUDGE, MOST_WALKERS, OWN_SPACE, PULL_BACK, SETTLES_PER_S, FASTEST } = DECLUTTER;
const [MOST_ACROSS, MOST_DOWN] = LANE_MOST_NUDGE;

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
      const line = stage.camera.layout === "lane" ? this.#linedUp(stage, walking, spots) : null;
      for (const [place, unit] of walking.entries()) {
        const [nudge, push] = [this.nudgeOf(unit), pushOn(spots[place], spots)];
        nudges.set(
          unit.id,
          line
            ? nudgedAlong(stage, unit, nudge, [line[place].x - line[place].stands, push[1]], step)
            : nudged(stage, unit, nudge, push, step),
        );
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

  /** Where across the lane each `stands`, and the `x` at which it has room. @param {StreamStage} stage @param {Unit[]} walking @param {Spot[]} spots */
  #linedUp({ battle, camera }, walking, spots) {
    const line = walking.map((unit, place) => {
      const nudge = this.nudgeOf(unit);
      const [stands] = camera.toScreen([unit.at[0], unit.at[1] + nudge[1]]);
      // So that a melee sorts itself into two sides.
      const x = stands + LANE_SIDES_APART * camera.across * Number(isHostile(unit.look));
      // Partly by where it is drawn now, or two who stand level would keep changing places.
      return { stands, x, rank: x + LANE_STAYS_PUT * nudge[0] * camera.across, width: 2 * spots[place].wide };
    });
    const inView = line.filter(({ stands }) => stands >= 0 && stands <= camera.width);
    const total = inView.reduce((sum, { width }) => sum + width, 0);
    const gap = battle.field?.status.phase === "wave" ? LANE_GAP_IN_A_WAVE : LANE_GAP;
    for (const walker of inView)
      walker.width *= Math.min(gap, (LANE_MOST_FILLED * camera.width) / Math.max(total, 1));
    inView.sort((a, b) => a.rank - b.rank);
    lineUp(inView, camera.width, MOST_ACROSS * Math.abs(camera.across));
    return line;
  }

  /** @param {StreamStage} stage @param {Unit} unit @returns {Spot} */
  #spotOf({ art, camera, size }, unit) {
    const nudge = this.nudgeOf(unit);
    const [x, y] = camera.toScreen([unit.at[0] + nudge[0], unit.at[1] + nudge[1]]);
    const { width, height } = art.cell(art.spriteFor(unit.look.sprite, unit.look.role));
    const half = (zoomOf(art, unit.look) * size) / 2;
    // The ids part two who stand on one spot.
    return {
      x: x + (unit.id % 7) * 0.1,
      y: y + (unit.id % 3) * 0.1,
      wide: width * half * OWN_SPACE[0],
      tall: height * half * OWN_SPACE[1],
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

/** @param {StreamStage} stage @param {Unit} unit @param {Point} nudge @param {Point} push @param {number} step */
function nudged(stage, unit, [x, y], push, step) {
  const down = push[1] / stage.camera.down;
  const across = (push[0] - down * stage.camera.lean) / stage.camera.across;
  const toX = clamp(x + step * (across - PULL_BACK * x), -MOST_NUDGE, MOST_NUDGE);
  const toY = clamp(y + step * (down - PULL_BACK * y), -MOST_NUDGE, MOST_NUDGE);
  return allowed(stage, unit, [x, y], [toX, toY], step, true);
}

/** The lane's: across to its place in the line, and down by pushing. @param {StreamStage} stage @param {Unit} unit @param {Point} nudge @param {Point} wish In points. @param {number} step */
function nudgedAlong(stage, unit, [x, y], wish, step) {
  let wanted = wish[0] / stage.camera.across;
  // Nobody who is about to be hit may look safe.
  for (const { at, radius } of stage.battle.field?.dangers ?? []) {
    const across = unit.at[0] - at[0];
    if (Math.hypot(across, unit.at[1] - at[1]) < radius)
      wanted = clamp(wanted, -radius - across, radius - across);
  }
  const toX = x + step * clamp((wanted - x) / 3, -FASTEST, FASTEST);
  const toY = clamp(y + step * (wish[1] / stage.camera.down - PULL_BACK * y), -MOST_DOWN, MOST_DOWN);
  return allowed(stage, unit, [x, y], [toX, toY], step, isHostile(unit.look));
}

/** Never off the field, nor into a building if it `isSolid`. @param {StreamStage} stage @param {Unit} unit @param {Point} nudge @param {Point} wanted @param {number} step @param {boolean} isSolid @returns {Point} */
function allowed({ battle }, { at }, nudge, [x, wantedY], step, isSolid) {
  const y = clamp(wantedY, -at[1], FIELD.HEIGHT - at[1]);
  const isInABuilding = battle.buildings.some(
    (it) =>
      Math.abs(at[0] + x - it.unit.at[0]) < it.wide + 0.5 &&
      Math.abs(at[1] + y - it.unit.at[1]) < it.tall + 0.5,
  );
  return isSolid && isInABuilding ? scaled(nudge, 1 - step) : [x, y];
}
