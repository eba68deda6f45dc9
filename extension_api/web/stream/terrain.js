// The arena's landscape and the others' turf, as in overlay/view/field/ground.py.

import { FIELD, GROUND, INK } from "../constants.js";
import { faded } from "../field/colours.js";
import { between } from "../field/scenery.js";
import { box, clamp, rounded } from "../field/shapes.js";

/** @import { Scenery } from "../field/scenery.js" */

const { BLOCK, TURF_SHADE, VERGE_GAP } = GROUND;

/** @typedef {Pick<StreamStage, "pen" | "art" | "camera">} Easel */

/** Smooth unevenness, from -1 to 1. @param {number} x @param {number[]} lengths */
const waves = (x, ...lengths) =>
  lengths.reduce((sum, n) => sum + Math.sin(x / n + 3 * n), 0) / lengths.length;
/** @param {number} length */
const blocky = (length) => rounded(length / BLOCK) * BLOCK;
/** From 0 to 1, and the same as in the window. @param {number} seed @param {number} place */
const scatter = (seed, place) => Math.abs(Math.sin((place + 1 + 1000 * seed) * 127.1) * 43758.5) % 1;
/** @param {number} first @param {number} end @param {number} step */
const range = (first, end, step = 1) =>
  Array.from({ length: Math.ceil((end - first) / step) }, (_, n) => first + n * step);

/** @param {Easel} easel @param {Scenery} scenery */
export function paintTerrain(easel, scenery) {
  if (easel.camera.isLow) {
    turf(easel, scenery);
    return;
  }
  for (const paint of [sky, meadow, forest]) paint(easel, easel.camera.fieldTop - 26, scenery);
}

/** With no ground, a few small things along the bottom still say where this is. @param {Easel} easel @param {Scenery} scenery */
export function paintVerge({ pen, art, camera }, { rock, tuft, flower }) {
  for (const [place, x] of range(VERGE_GAP / 2, camera.width, VERGE_GAP).entries())
    art.stamp(pen, [rock, tuft, flower][place % 3], x + 40 * Math.sin(x), camera.floor - 1, 2);
}

/** @param {Easel} easel @param {Scenery} scenery */
function turf({ pen, art, camera }, scenery) {
  const [grass, earth] = [scenery.ground, scenery.road].map((it) => between("#000000", it, TURF_SHADE));
  const topAt = (/** @type {number} */ x) => blocky(camera.fieldTop - 5 + 4 * waves(x, 5, 13, 37));
  for (const x of range(0, camera.width, BLOCK)) {
    const [top, [far, near]] = [topAt(x), road(camera, x)];
    box(pen, INK, x, top - 2, BLOCK, 2);
    box(pen, grass, x, top, BLOCK, camera.height - top);
    box(pen, earth, x, far, BLOCK, near - far);
    box(pen, scenery.edge, x, top, BLOCK, 3);
  }
  for (const x of range(3 * BLOCK, camera.width, 11 * BLOCK))
    art.stamp(pen, scenery.tuft, x + 9 * Math.sin(x), topAt(x) + 3, 2);
}

/** The far and near edges of the road, which widens into the keep's yard. @param {Easel["camera"]} camera @param {number} left */
function road(camera, left) {
  const [keepLeft, middle] = camera.toScreen(FIELD.ZONES.keep);
  const [x, keepX] = [camera.fromTheKeep(left, 0), camera.fromTheKeep(keepLeft, 0)];
  const bend = 2.4 * waves(x, 150, 95) * clamp((x / camera.width) * 3 - 1, 0, 1);
  const half = 2.8 + 4.4 * Math.sqrt(clamp(1 - ((x - keepX + 20) / 170) ** 2, 0, 1));
  return [
    blocky(middle + (bend - half) * camera.down + 6 * waves(x, 7, 13, 29)),
    blocky(middle + (bend + half) * camera.down + 6 * waves(x, 6, 17, 23)),
  ];
}

/** @param {Easel} easel @param {number} horizon @param {Scenery} scenery */
function sky({ pen, art, camera: { width } }, horizon, scenery) {
  const band = Math.ceil(horizon / 12);
  for (const row of range(0, 12)) {
    box(pen, between(scenery.sky, scenery.horizon, row / 11), 0, row * band, width, band);
  }
  for (const x of range(60, width, 230))
    art.stamp(pen, "cloud", x, 84 + 26 * Math.sin(x), 4, { alpha: 0.8, dye: scenery.clouds });
  for (const x of range(0, width, BLOCK)) {
    const peak = blocky(horizon - 112 + 80 * Math.abs(waves(x, 83, 47)) + 8 * waves(x, 9, 17));
    const hill = blocky(horizon - 44 + 20 * waves(x, 131, 59, 31));
    box(pen, scenery.mountains, x, peak, BLOCK, horizon - peak);
    box(pen, scenery.summits, x, peak, BLOCK, blocky(Math.max(horizon - 92 + 7 * waves(x, 5, 11) - peak, 0)));
    box(pen, scenery.hills, x, hill, BLOCK, horizon - hill);
  }
}

/** @param {Easel} easel @param {number} horizon @param {Scenery} scenery */
function meadow({ pen, art, camera }, horizon, scenery) {
  const { width, height } = camera;
  /** @param {number} seed @param {number} place @returns {Point} */
  const spot = (seed, place) => [
    blocky(scatter(seed, place) * width),
    blocky(horizon + 8 + scatter(seed + 1, place) * (height - horizon - 8)),
  ];
  box(pen, scenery.ground, 0, horizon, width, height - horizon);
  for (const n of range(0, 170))
    art.stamp(pen, scenery.tuft, ...spot(2, n), 2, { dye: "#f2e6e6", alpha: 0.8 });
  for (const n of range(0, 36)) art.stamp(pen, scenery.flower, ...spot(4, n), 2, { alpha: 0.75 });
  for (const x of range(0, width, BLOCK)) {
    const [far, near] = road(camera, x);
    box(pen, faded(INK, 0.2), x, far - BLOCK, BLOCK, BLOCK);
    box(pen, scenery.road, x, far, BLOCK, near - far);
  }
  for (const n of range(0, 900)) {
    const fleck = scatter(1, n) < 0.5 ? "#1a261a21" : "#e6ff8014";
    box(pen, fleck, ...spot(6, n), BLOCK * Math.floor(1 + 4 * scatter(8, n)), BLOCK);
  }
}

/** @param {Easel} easel @param {number} horizon @param {Scenery} scenery */
function forest({ pen, art, camera }, horizon, scenery) {
  const rows = [
    { seed: 10, foot: 2, gap: 22, scale: 2, dye: "#809eb3" },
    { seed: 13, foot: 14, gap: 46, scale: 3, dye: "#ccdbdb" },
  ];
  for (const { seed, foot, gap, scale, dye } of rows) {
    for (const [n, x] of range(0, camera.width + gap, gap).entries()) {
      const [kind, across, down] = [0, 1, 2].map((part) => scatter(seed + part, n));
      art.stamp(
        pen,
        kind < 0.7 ? scenery.tree : scenery.other_tree,
        x + 28 * across - 14,
        horizon + foot + 8 * down,
        scale,
        {
          dye,
        },
      );
    }
  }
  for (const n of range(0, 9))
    art.stamp(pen, scenery.rock, scatter(16, n) * camera.width, camera.fieldTop - 2, 2);
}
