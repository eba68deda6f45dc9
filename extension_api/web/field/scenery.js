// A region's colours and props, as in app/rules/regions/content.py.

import { SCENERY } from "../constants.js";

/** @import { Art } from "./art.js" */

/** @typedef {typeof SCENERY} Scenery */

/** The usual prop stands in for one that has no picture. @param {Art} art @param {Cast | null | undefined} cast @returns {Scenery} */
export function sceneryOf(art, cast) {
  const own = Object.entries(cast?.town.scenery ?? {});
  return {
    ...SCENERY,
    ...Object.fromEntries(own.filter(([, it]) => it.startsWith("#") || it in art.index.cells)),
  };
}

/** @param {string} colour */
const channels = (colour) => [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));

/** @param {string} from @param {string} to @param {number} share */
export function between(from, to, share) {
  const end = channels(to);
  return `rgb(${channels(from).map((start, part) => Math.round(start + (end[part] - start) * share))})`;
}
