// The overlay's atlas, and stamping its cells on a canvas.

import { LUMA_WEIGHTS } from "../constants.js";
import { channels } from "./colours.js";
import { blankPen, clamp, sharpnessOf, snapped } from "./shapes.js";

const MOST_PICTURES = 4000;
const MOST_ENLARGED = 6;

/**
 * A `dye` multiplies its colours. `tall` is its scale from top to bottom, and `cut` the share of its top to leave out.
 * `at` moves it from the point that it turns about, in the art's pixels.
 * @typedef {{flip?: number, turn?: number, tall?: number, alpha?: number, dye?: string, wash?: Wash, cut?: number, at?: Point}} Manner
 */

/** Keeps trying, since OBS may open the page just as the game restarts. @returns {Promise<Art>} */
export async function loadArt() {
  for (;;) {
    try {
      const image = new Image();
      image.src = new URL("../atlas.png", import.meta.url).href;
      const index = fetch(new URL("../atlas.json", import.meta.url)).then((response) => response.json());
      return new Art(image, (await Promise.all([index, image.decode()]))[0]);
    } catch {
      await new Promise((resume) => setTimeout(resume, 2000));
    }
  }
}

export class Art {
  /** @type {Map<string, HTMLCanvasElement>} */
  #pictures = new Map();
  #pixels;

  /** @param {HTMLImageElement} image @param {AtlasIndex} index */
  constructor(image, index) {
    const pen = blankPen(image.naturalWidth, image.naturalHeight);
    pen.drawImage(image, 0, 0);
    this.#pixels = pen.getImageData(0, 0, image.naturalWidth, image.naturalHeight);
    this.index = index;
  }

  /** The first of these cells that exists. @param {string[]} names */
  first(...names) {
    return names.find((name) => name in this.index.cells) ?? "nothing";
  }

  /** @param {string} name */
  cell(name) {
    const [, , width, height, anchorX, anchorY] = this.index.cells[name] ?? this.index.cells.nothing;
    return { width, height, anchorX, anchorY };
  }

  /** @param {string} sprite @param {Look["role"]} role */
  spriteFor(sprite, role) {
    const building = this.index.sprites[sprite]?.building;
    return building === null || building === (role === "building") ? sprite : this.index.stand_ins[role];
  }

  /** @param {string} name */
  effect(name) {
    return this.index.effects[name] ?? this.index.effects.bolt;
  }

  /**
   * Draws a cell with its anchor at x, y, turned clockwise about it.
   * @param {Pen} pen @param {string} name @param {number} x @param {number} y @param {number} scale
   * @param {Manner} [manner]
   */
  stamp(pen, name, x, y, scale, manner = {}) {
    const { width, height, anchorX, anchorY } = this.cell(name);
    const { flip = 1, turn = 0, tall = scale, at = [0, 0] } = manner;
    if (!width) return;
    const [left, top] = [
      ((flip < 0 ? anchorX - width : -anchorX) + at[0] * flip) * scale,
      (at[1] - anchorY) * tall,
    ];
    if (turn) {
      pen.save();
      pen.translate(x, y);
      pen.rotate(turn);
      this.fill(pen, name, [left, top, width * scale, height * tall], manner);
      pen.restore();
      return;
    }
    // As in the window, the corner that the picture starts from is on a whole pixel.
    const mirrored = flip < 0 ? width * scale : 0;
    const corner = [snapped(pen, x + left + mirrored) - mirrored, snapped(pen, y + top)];
    this.fill(pen, name, [corner[0], corner[1], width * scale, height * tall], manner);
  }

  /** Stretches a cell over a box: left, top, width and height. @param {Pen} pen @param {string} name @param {number[]} box @param {Manner} manner */
  fill(pen, name, [left, top, width, height], { flip = 1, alpha = 1, dye = "", wash, cut = 0 }) {
    const cell = this.index.cells[name];
    if (!cell?.[2] || alpha <= 0) return;
    const pixels = (width * sharpnessOf(pen)) / (cell[2] * this.index.density);
    const picture = this.#picture(name, clamp(Math.ceil(pixels - 0.01), 1, MOST_ENLARGED), flip, dye, wash);
    const [lost, kept] = [picture.height * cut, picture.height * (1 - cut)];
    pen.globalAlpha = Math.min(alpha, 1);
    pen.drawImage(picture, 0, lost, picture.width, kept, left, top + height * cut, width, height * (1 - cut));
    pen.globalAlpha = 1;
  }

  /**
   * A cell enlarged by whole steps. Drawn smoothly from that, it stays sharp and even at any scale.
   * @param {string} name @param {number} times @param {number} flip @param {string} dye @param {Wash} [wash]
   */
  #picture(name, times, flip, dye, wash) {
    const key = `${name} ${times} ${flip} ${dye} ${wash}`;
    const known = this.#pictures.get(key);
    if (known) return known;
    const [left, top, width, height] = this.index.cells[name].map((length) => length * this.index.density);
    const [from, to] = [this.#pixels, new ImageData(width * times, height * times)];
    const tint = dye ? channels(dye) : [1, 1, 1];
    for (let at = 0; at < to.width * to.height; at++) {
      const [x, y] = [Math.floor((at % to.width) / times), Math.floor(at / to.width / times)];
      const source = 4 * ((top + y) * from.width + left + (flip < 0 ? width - 1 - x : x));
      const light = LUMA_WEIGHTS.reduce((sum, weight, part) => sum + weight * from.data[source + part], 0);
      for (let part = 0; part < 3; part++) {
        const own = from.data[source + part];
        const washed = wash ? own + (Math.min(wash[part] * light * 1.7, 255) - own) * wash[3] : own;
        to.data[4 * at + part] = washed * tint[part];
      }
      to.data[4 * at + 3] = from.data[source + 3];
    }
    const pen = blankPen(to.width, to.height);
    pen.putImageData(to, 0, 0);
    if (this.#pictures.size >= MOST_PICTURES) this.#pictures.clear();
    this.#pictures.set(key, pen.canvas);
    return pen.canvas;
  }
}
