// Where there is space for a tag, as in overlay/view/drawing/occupancy.py.

import { OCCUPANCY } from "../constants.js";
import { rounded } from "../field/shapes.js";

const { SLACK, BODY_STEP } = OCCUPANCY;

/** Never on other text, and off the fighters if possible. */
export class Room {
  /** Left, top, width and height. @type {number[][]} */
  taken = [];
  #bodies = new Uint8Array();
  #columns = 0;
  #rows = 0;

  /** @param {import("./projection.js").Projection} camera */
  constructor({ width, height, ceiling, floor }) {
    this.width = width;
    this.height = height;
    this.top = ceiling;
    this.bottom = floor;
  }

  /** @param {number[]} area */
  take(...area) {
    this.taken.push(area);
    return area;
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height */
  isFree(x, y, width, height) {
    if (y < this.top || y > this.bottom - height) return false;
    const [left, top, right, bottom] = [x + SLACK, y + SLACK, x + width - SLACK, y + height - SLACK];
    return !this.taken.some(
      (it) => it[1] < bottom && top < it[1] + it[3] && it[0] < right && left < it[0] + it[2],
    );
  }

  /** @param {Figure[]} walkers */
  noteFigures(walkers) {
    [this.#columns, this.#rows] = [this.width, this.height].map((side) => Math.floor(side / BODY_STEP) + 1);
    this.#bodies = new Uint8Array(this.#columns * this.#rows);
    const step = (/** @type {number} */ points) => Math.max(rounded(points / BODY_STEP), 0);
    for (const { x, y, lift, head, halfWidth } of walkers.filter(({ alive }) => alive)) {
      const [first, last] = [step(x - halfWidth), Math.min(step(x + halfWidth), this.#columns)];
      for (let row = step(head); row < step(y - lift); row++) {
        this.#bodies.fill(1, row * this.#columns + first, row * this.#columns + last);
      }
    }
  }

  /** The share of a box that lies on a fighter. @param {number} left @param {number} top @param {number} width @param {number} height */
  hides(left, top, width, height) {
    const [first, last, above, below] = [left, left + width, top, top + height].map((edge) =>
      Math.trunc(edge / BODY_STEP),
    );
    let hidden = 0;
    for (let row = Math.max(above, 0); row < Math.min(below, this.#rows); row++) {
      for (let column = Math.max(first, 0); column < Math.min(last, this.#columns); column++) {
        hidden += this.#bodies[row * this.#columns + column];
      }
    }
    return hidden && hidden / ((last - first) * (below - above));
  }
}
