// Finds a tag a spot by its unit: off other text, off the fighters, and steady from frame to frame.
// As in overlay/view/nameplates/placement.py.

import { PLACEMENT, REACHES } from "../../constants.js";
import { clamp } from "../../field/shapes.js";

/** @import { Room } from "../room.js" */
/** @import { Rules, Tag } from "./tags.js" */
/** How far a kind of tag may stray. Each spot is a cost, a level and a side, cheapest first. @typedef {(typeof REACHES)["anywhere"]} Reach */

const { LEVEL_HEIGHT, RETRY_TURNS, REVIEW_TURNS, COST_OF_MOVING, GLIDE } = PLACEMENT;

/** @param {Room} room @param {Tag} tag @param {number} level @param {number} side @returns {Point} */
function cornerOf(room, { figure: { x, y, lift, head }, width, height }, level, side) {
  const left = clamp(x - width / 2 + side * (width / 2 - 5), 0, room.width - width);
  const [above, below] = [Math.max(head - 5 - height, room.top), y - lift + 3 - LEVEL_HEIGHT];
  return [left, (level >= 0 ? above : below) - level * LEVEL_HEIGHT];
}

/** @param {Room} room @param {Tag} tag @param {keyof typeof REACHES} reachName @param {Rules} rules @param {Tag} [was] */
export function place(room, tag, reachName, { turn, turnsPassed }, was) {
  const [reach, itsTurn, { x, head }] = [REACHES[reachName], 7 * tag.figure.unit.id + turn, tag.figure];
  if (was?.placed) Object.assign(tag, { placed: true, level: was.level, side: was.side });
  const isDue = itsTurn % (reach.eager && !tag.placed ? RETRY_TURNS : REVIEW_TURNS) < turnsPassed;
  if (!(tag.placed || isDue || (reach.eager && !was))) return;
  // A tag puts up with more where it is than where it might go, or it would hop as fighters sway.
  const isWary = reach.shyness > 0 && itsTurn % RETRY_TURNS < turnsPassed;
  findSpot(room, tag, reach, isDue ? -1 : isWary ? 0.3 : Math.max(0.3, reach.most_hidden));

  [tag.left, tag.top] = cornerOf(room, tag, tag.level, tag.side);
  [tag.across, tag.down] = [tag.left + tag.width / 2 - x, tag.top + tag.height - head];
  if (!was?.placed) return;
  // It glides a short way, and jumps a long one, or it would cross other tags.
  const [across, down] = [was.across - tag.across, was.down - tag.down];
  const leftToGo = Math.hypot(across, down) < 20 ? (1 - GLIDE) ** turnsPassed : 0;
  [tag.across, tag.down] = [tag.across + across * leftToGo, tag.down + down * leftToGo];
}

/** The spot that it holds will do if no more than `bearable` of it is hidden. @param {Room} room @param {Tag} tag @param {Reach} reach @param {number} bearable */
function findSpot(room, tag, reach, bearable) {
  const [{ width, height }, held] = [tag, cornerOf(room, tag, tag.level, tag.side)];
  let lowest = Number.POSITIVE_INFINITY;
  if (tag.placed && room.isFree(...held, width, height)) {
    const hidden = room.hides(...held, width, height);
    if (hidden <= bearable) return;
    if (hidden <= reach.most_hidden + 0.15) lowest = reach.shyness * hidden - COST_OF_MOVING;
  }
  tag.placed = Number.isFinite(lowest);
  for (const [cost, level, side] of reach.spots) {
    if (cost >= lowest) break;
    const [left, top] = cornerOf(room, tag, level, side);
    if (!room.isFree(left - 2, top - 2, width + 4, height + 4)) continue;
    const hidden = room.hides(left, top, width, height);
    if (hidden > reach.most_hidden || cost + reach.shyness * hidden >= lowest) continue;
    lowest = cost + reach.shyness * hidden;
    Object.assign(tag, { placed: true, level, side });
  }
}
