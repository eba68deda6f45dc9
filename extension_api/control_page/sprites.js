// Pictures from the game's own atlas.

import { loadArt } from "../web/field/art.js";
import { penOf } from "../web/field/shapes.js";
import { h } from "../web/ui/dom.js";

const STEP_MS = 300;
let art = /** @type {ReturnType<typeof loadArt> | null} */ (null);

/** The next pictures are from the atlas as it is then. */
export function forgetArt() {
  art = null;
}

/**
 * With several cells, it shows them in turn.
 * @param {string[]} cells @param {number} side In pixels. @param {string} [dye]
 */
export function sprite(cells, side, dye) {
  const created = async (/** @type {HTMLCanvasElement} */ canvas) => {
    art ??= loadArt();
    const [loaded, pen] = [await art, penOf(canvas)];
    for (let step = 0; canvas.isConnected; step++) {
      const name = loaded.first(cells[step % cells.length], cells[0], "skull");
      const { width, height, anchorX, anchorY } = loaded.cell(name);
      const fits = side / Math.max(width, height);
      const scale = Math.min(Math.floor(fits) || fits, 4);
      pen.clearRect(0, 0, side, side);
      pen.imageSmoothingEnabled = false;
      const [x, y] = [side / 2 + (anchorX - width / 2) * scale, side / 2 + (anchorY - height / 2) * scale];
      loaded.stamp(pen, name, x, y, scale, { dye: dye || undefined });
      if (cells.length === 1) return;
      await new Promise((resume) => setTimeout(resume, STEP_MS));
    }
  };
  return h("canvas", { key: `${cells} ${dye}`, width: side, height: side, "aria-hidden": true, created });
}
