// Where a name goes in the lane: on one of a few fixed lines, along which it can slide.
// As in overlay/view/nameplates/shelves.py, and the shelves' part of placement.py.

import { PLACEMENT, ROTA, SHELF_COSTS, SHELF_HEIGHT, SHELF_MOST_COST, SHELVES } from "../../constants.js";
import { clamp } from "../../field/shapes.js";

/** @import { Room } from "../room.js" */
/** @import { Rules, Tag } from "./tags.js" */

const [RISING, SLIDING, HIDING] = SHELF_COSTS;
const NO_PLACE = Number.POSITIVE_INFINITY;

/** Shelves count from the top. @param {Room} room @param {Tag} tag @param {number} shelf */
const topOf = (room, { height }, shelf) => room.top + (shelf + 1) * SHELF_HEIGHT - height;

/** The free place for its left end that is nearest to `wish`. @param {Room} room @param {Tag} tag @param {number} shelf @param {number} wish */
function slide(room, tag, shelf, wish) {
  const [{ figure: hero, width, height }, top] = [tag, topOf(room, tag, shelf)];
  if (top + height > Math.max(hero.head + 2, room.top + height + SHELF_HEIGHT - 1)) return NO_PLACE;
  const least = clamp(hero.x + SHELVES.OVERLAP - width, 0, room.width - width);
  const most = Math.max(Math.min(hero.x - SHELVES.OVERLAP, room.width - width), least);
  const wanted = clamp(wish, least, most);
  if (room.isFree(wanted - 2, top, width + 4, height)) return wanted;
  let best = NO_PLACE;
  for (const other of room.taken) {
    for (const left of [other[0] - width - 2, other[0] + other[2] + 2]) {
      const isNearer = least <= left && left <= most && Math.abs(left - wanted) < Math.abs(best - wanted);
      if (isNearer && room.isFree(left - 2, top, width + 4, height)) best = left;
    }
  }
  return best;
}

/** @param {Room} room @param {Tag} tag @param {number} shelf @param {number} left */
function costOf(room, tag, shelf, left) {
  const [{ figure: hero, width, height }, top] = [tag, topOf(room, tag, shelf)];
  const [rise, aside] = [
    (hero.head - top - height) / SHELF_HEIGHT,
    Math.abs(left + width / 2 - hero.x) / width,
  ];
  return RISING * rise + SLIDING * aside + HIDING * room.hides(left, top, width, height);
}

/** Moves it to the place that costs least, if that is `below` this. @param {Room} room @param {Tag} tag @param {number} below */
function seekShelf(room, tag, below) {
  let least = below;
  for (let shelf = 0; shelf < Math.floor((room.bottom - room.top) / SHELF_HEIGHT); shelf++) {
    const left = slide(room, tag, shelf, tag.figure.x - tag.width / 2);
    const cost = left === NO_PLACE ? NO_PLACE : costOf(room, tag, shelf, left);
    if (cost >= least) continue;
    least = cost;
    shelve(room, tag, shelf, left);
  }
}

/** @param {Room} room @param {Tag} tag @param {number} level @param {number} left */
function shelve(room, tag, level, left) {
  const top = topOf(room, tag, level);
  Object.assign(tag, {
    level,
    placed: true,
    left,
    top,
    across: left + tag.width / 2 - tag.figure.x,
    down: top + tag.height,
  });
}

/** It stays on its shelf if it can. Only a pressing claim looks further, and so turns others out. @param {Room} room @param {Tag} tag @param {number} claim @param {Tag} [was] */
export function keepShelf(room, tag, claim, was) {
  if (was?.placed) {
    const left = slide(
      room,
      tag,
      was.level,
      tag.figure.x + was.across * PLACEMENT.STILL_ASIDE - tag.width / 2,
    );
    const isBearable = () =>
      claim >= ROTA.IN_ITS_TURN || costOf(room, tag, was.level, left) <= 2 * SHELF_MOST_COST;
    if (left !== NO_PLACE && isBearable()) shelve(room, tag, was.level, left);
  }
  if (tag.placed || claim < ROTA.OVERDUE) return;
  seekShelf(room, tag, claim >= ROTA.LONG_OVERDUE ? NO_PLACE : SHELF_MOST_COST);
}

/** Among the room that all the others have left. @param {Room} room @param {Tag} tag @param {Rules} rules @param {Tag} [was] */
export function improveShelf(room, tag, { turn, turnsPassed }, was) {
  if (!tag.placed) seekShelf(room, tag, SHELF_MOST_COST);
  else if ((7 * tag.figure.unit.id + turn) % PLACEMENT.REVIEW_TURNS < turnsPassed) {
    seekShelf(room, tag, costOf(room, tag, tag.level, tag.left) - PLACEMENT.COST_OF_HOPPING);
  }
  // It glides from one shelf to another, so that the eye can follow.
  if (tag.placed && was?.placed && Math.abs(was.down - tag.down) > 2)
    tag.down += (was.down - tag.down) * (1 - PLACEMENT.GLIDE) ** (2 * turnsPassed);
}
