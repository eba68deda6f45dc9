// The overlay's atlas, and stamping its cells on a canvas.

const MOST_TINTED = 3000;

/** @typedef {{flip?: number, turn?: number, alpha?: number, dye?: string, wash?: string}} Manner */

/** @param {number} width @param {number} height */
export function blankPen(width, height) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return penOf(canvas);
}

/** @param {HTMLCanvasElement} canvas */
export function penOf(canvas) {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("This browser cannot draw on a canvas.");
  pen.imageSmoothingEnabled = false;
  return pen;
}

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
  #tinted = new Map();

  /** @param {HTMLImageElement} image @param {AtlasIndex} index */
  constructor(image, index) {
    this.image = image;
    this.index = index;
  }

  /** The first of these cells that exists. @param {string[]} names */
  first(...names) {
    return names.find((name) => name in this.index.cells) ?? "nothing";
  }

  /** @param {string} name */
  cell(name) {
    const [, , width, height, anchorX, anchorY] = this.index.cells[this.first(name)];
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
   * Draws a cell with its anchor at x, y. A `dye` multiplies its colours, and a `wash` covers them.
   * @param {Pen} pen @param {string} name @param {number} x @param {number} y @param {number} scale
   * @param {Manner} [manner]
   */
  stamp(pen, name, x, y, scale, { flip = 1, turn = 0, alpha = 1, dye = "", wash = "" } = {}) {
    const cell = this.index.cells[name];
    if (!cell?.[2]) return;
    const [left, top, width, height, anchorX, anchorY] = cell;
    const { density } = this.index;
    const tinted = dye || wash ? this.#tint(name, dye, wash) : null;
    const [fromX, fromY] = tinted ? [0, 0] : [left * density, top * density];
    pen.save();
    pen.globalAlpha = Math.min(Math.max(alpha, 0), 1);
    pen.translate(Math.round(x), Math.round(y));
    pen.rotate(turn);
    pen.scale(scale * flip, scale);
    const picture = tinted ?? this.image;
    pen.drawImage(
      picture,
      fromX,
      fromY,
      width * density,
      height * density,
      -anchorX,
      -anchorY,
      width,
      height,
    );
    pen.restore();
  }

  /** @param {string} name @param {string} dye @param {string} wash */
  #tint(name, dye, wash) {
    const key = `${name} ${dye} ${wash}`;
    const known = this.#tinted.get(key);
    if (known) return known;
    const [left, top, width, height] = this.index.cells[name].map((length) => length * this.index.density);
    const pen = blankPen(width, height);
    pen.drawImage(this.image, -left, -top);
    pen.globalCompositeOperation = dye ? "multiply" : "source-atop";
    pen.fillStyle = dye || wash;
    pen.fillRect(0, 0, width, height);
    pen.globalCompositeOperation = "destination-in";
    pen.drawImage(this.image, -left, -top);
    if (this.#tinted.size >= MOST_TINTED) this.#tinted.clear();
    this.#tinted.set(key, pen.canvas);
    return pen.canvas;
  }
}
