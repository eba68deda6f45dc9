// Which stretch of the field the lane shows, as in overlay/view/drawing/lane.py.

import {
  FIELD,
  LANE_AHEAD,
  LANE_BEHIND,
  LANE_CROWD_HEIGHT,
  LANE_GLIDE_PER_S,
  LANE_HEROES_PER_ZOOM,
  LANE_HOLD_S,
  LANE_MOST_ZOOM,
  LANE_SLACK,
  LANE_SPRITE_HEIGHT,
} from "../constants.js";
import { clamp } from "../field/shapes.js";

/** @type {Point} */
export const WHOLE_FIELD = [0, FIELD.WIDTH];

/** With room ahead for what they fight. @param {number[]} heroes The least x, the greatest, and how many. @returns {Point} */
function spanAround([firstHero, lastHero, heroes]) {
  const zoom = clamp(heroes / LANE_HEROES_PER_ZOOM, 1, LANE_MOST_ZOOM);
  const [behind, ahead] = [firstHero - LANE_BEHIND, lastHero + LANE_AHEAD];
  const width = clamp(ahead - behind, FIELD.WIDTH / zoom, FIELD.WIDTH);
  const first = clamp((behind + ahead - width) / 2, 0, FIELD.WIDTH - width);
  return [first, first + width];
}

/** Points from the far edge to the near one. @param {number} size */
export const depthFor = (size) => LANE_CROWD_HEIGHT - LANE_SPRITE_HEIGHT * size;

/** It moves seldom, since the town slides over the streamer's game when it does. */
export class LaneCamera {
  span = WHOLE_FIELD;
  #goal = WHOLE_FIELD;
  #heldS = 0;

  /** @param {number[] | null} heroes As for `spanAround`, or null for the whole field. @param {number} elapsedS */
  follow(heroes, elapsedS) {
    this.#heldS += elapsedS;
    if (!heroes) this.#goal = WHOLE_FIELD;
    else if (this.#mustAimAgain(heroes)) [this.#goal, this.#heldS] = [spanAround(heroes), 0];
    const [[first, last], [toFirst, toLast]] = [this.span, this.#goal];
    const gap = Math.max(Math.abs(toFirst - first), Math.abs(toLast - last));
    const step = clamp(2 * gap, LANE_GLIDE_PER_S[0], LANE_GLIDE_PER_S[1]) * elapsedS;
    const share = step / gap;
    this.span =
      step >= gap ? this.#goal : [first + (toFirst - first) * share, last + (toLast - last) * share];
  }

  /** @param {number[]} heroes */
  #mustAimAgain(heroes) {
    const [[first, last], wanted] = [this.#goal, spanAround(heroes)];
    const [behind, ahead] = [heroes[0] - LANE_BEHIND / 3, heroes[1] + LANE_AHEAD / 3];
    if (Math.max(behind, 0) < first || Math.min(ahead, FIELD.WIDTH) > last + 1e-6) return true;
    return last - first > LANE_SLACK * (wanted[1] - wanted[0]) && this.#heldS >= LANE_HOLD_S;
  }
}
