// What lies under the fight on a player's page. It is painted once for each size of the view.

import { BONE, COLUMNS, GOLD, INK, ROWS } from "../constants.js";
import { between } from "./scenery.js";
import { blankPen, box, sharpen, shout, useFont } from "./shapes.js";

/** @import { Art } from "./art.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Scenery } from "./scenery.js" */

const GRAIN = 4;
const SKY_BANDS = 6;

/** The same scatter on every screen, from 0 to 1. @param {number} seed */
const scatter = (seed) => Math.abs(Math.sin(seed * 127.1) * 43758.5) % 1;
/** @param {number} x @param {number[]} lengths */
const ripple = (x, ...lengths) =>
  lengths.reduce((sum, n) => sum + Math.sin(x / n + 3 * n), 0) / lengths.length;
/** @param {number} length */
const blocky = (length) => Math.round(length / GRAIN) * GRAIN;

/** The whole field's ground, as an unscrolled camera sees it. @param {Art} art @param {Camera} camera @param {Guide} guide @param {number} sharpness @param {Scenery} scenery */
export function paintGround(art, camera, guide, sharpness, scenery) {
  const width = Math.ceil(Math.max(camera.wholeWidth, camera.width));
  const pen = blankPen(Math.ceil(width * sharpness), Math.ceil(camera.height * sharpness));
  sharpen(pen, sharpness);
  const horizon = blocky(camera.fieldTop - Math.min(24, camera.down * 2));
  sky(pen, art, width, horizon, scenery);
  meadow(pen, art, camera, width, horizon, scenery);
  treeline(pen, art, width, horizon, scenery);
  pen.translate(Math.round(camera.scroll), 0);
  grid(pen, camera);
  useFont(pen, 15);
  for (const [zone, point] of Object.entries(guide.zones)) {
    const [x, y] = camera.toScreen(point);
    art.stamp(pen, "pennant", x + 4, y + 4, camera.across > 6 ? 2 : 1);
    if (camera.across > 6) shout(pen, zone, GOLD, x, y + 19);
  }
  return pen.canvas;
}

/** @param {Pen} pen @param {Art} art @param {number} width @param {number} horizon @param {Scenery} scenery */
function sky(pen, art, width, horizon, scenery) {
  const band = Math.ceil(horizon / SKY_BANDS);
  for (let row = 0; row < SKY_BANDS; row++)
    box(pen, between(scenery.sky, scenery.horizon, row / (SKY_BANDS - 1)), 0, row * band, width, band + 1);
  for (let x = 60; x < width; x += 230) {
    art.stamp(pen, "cloud", x, horizon * (0.3 + 0.15 * Math.sin(x)), horizon > 90 ? 3 : 2, {
      alpha: 0.8,
      dye: scenery.clouds,
    });
  }
  const tall = Math.min(horizon * 0.7, 112);
  for (let x = 0; x < width; x += GRAIN) {
    const peak = blocky(horizon - tall * (1 - 0.7 * Math.abs(ripple(x, 83, 47)) - 0.07 * ripple(x, 9, 17)));
    const hill = blocky(horizon - tall * (0.36 - 0.16 * ripple(x, 131, 59, 31)));
    box(pen, scenery.mountains, x, peak, GRAIN + 1, horizon - peak);
    box(pen, scenery.summits, x, peak, GRAIN, Math.max(blocky(horizon - tall * 0.82 - peak), 0));
    box(pen, scenery.hills, x, hill, GRAIN + 1, horizon - hill + 1);
  }
}

/** @param {Pen} pen @param {Art} art @param {Camera} camera @param {number} width @param {number} horizon @param {Scenery} scenery */
function meadow(pen, art, camera, width, horizon, scenery) {
  const depth = camera.height - horizon;
  box(pen, scenery.ground, 0, horizon, width, depth);
  for (let seed = 1; seed < (width * depth) / 3500; seed++) {
    const [x, y] = [scatter(seed) * width, horizon + 10 + scatter(seed + 0.5) * depth];
    art.stamp(pen, seed % 6 ? scenery.tuft : scenery.flower, x, y, camera.across > 6 ? 2 : 1, {
      alpha: 0.55,
    });
  }
  const middle = camera.fieldTop + (camera.down * camera.field[1]) / 2;
  for (let x = 0; x < width; x += GRAIN) {
    const along = x / camera.across;
    const bend = 2.4 * ripple(along * 12, 150, 95) * Math.min(Math.max(along / 32 - 1, 0), 1);
    const half = 2.8 + 4.4 * Math.sqrt(Math.max(1 - ((along - 13) / 14) ** 2, 0));
    const far = blocky(middle + (bend - half) * camera.down + 4 * ripple(x, 7, 13, 29));
    const near = blocky(middle + (bend + half) * camera.down + 4 * ripple(x, 6, 17, 23));
    box(pen, scenery.road, x, far, GRAIN + 1, near - far);
  }
  for (let seed = 1; seed < (width * depth) / 800; seed++) {
    const [x, y] = [blocky(scatter(seed + 0.2) * width), horizon + blocky(scatter(seed + 0.7) * depth)];
    box(pen, seed % 2 ? "#1a261a1c" : "#e6ff8010", x, y, GRAIN * (1 + (seed % 4)), GRAIN);
  }
}

/** @param {Pen} pen @param {Art} art @param {number} width @param {number} horizon @param {Scenery} scenery */
function treeline(pen, art, width, horizon, scenery) {
  const scale = horizon > 60 ? 2 : 1;
  for (const [row, dye] of ["#809eb3", "#ccdbdb"].entries()) {
    for (let x = 0; x < width + 20; x += (11 + 12 * row) * scale) {
      const foot = horizon + (1 + 4 * row + 3 * scatter(x + 1)) * scale;
      art.stamp(
        pen,
        scatter(x + row) < 0.7 ? scenery.tree : scenery.other_tree,
        x + 12 * scatter(x + 2),
        foot,
        scale,
        { dye },
      );
    }
  }
}

/** The cells that chat can name. @param {Pen} pen @param {Camera} camera */
function grid(pen, camera) {
  const [wide, tall] = [camera.field[0] / COLUMNS.length, camera.field[1] / ROWS];
  useFont(pen, camera.across > 11 ? 20 : 15);
  for (const [column, letter] of [...COLUMNS].entries()) {
    for (let row = 0; row < ROWS; row++) {
      /** @param {number} x @param {number} y */
      const corner = (x, y) => camera.toScreen([(column + x) * wide, (row + y) * tall]);
      pen.beginPath();
      for (const point of [corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)]) pen.lineTo(...point);
      pen.fillStyle = (column + row) % 2 ? `${INK}1c` : `${BONE}08`;
      pen.fill();
      const [x, y] = corner(0.5, 0.5);
      pen.fillStyle = `${BONE}48`;
      if (camera.across > 6) pen.fillText(`${letter}${row + 1}`, Math.round(x), Math.round(y + 6));
    }
  }
}
