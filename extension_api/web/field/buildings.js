// The town, drawn from each building's footprint.

import { BLUE, GREEN, ORANGE, Pose } from "../constants.js";
import { bar } from "./shapes.js";

const TILE = 2;
const DAMAGED_BELOW = 0.6;
const BURNING_BELOW = 0.35;
// The art's pixels from one piece of a wall to the next.
const PIECE_DEPTH = 5;

/** One figure, or for a wall one for each piece. @param {Stage} stage @param {Unit} unit @returns {Figure[]} */
export function placeBuilding({ art, battle, camera }, unit) {
  const extent = battle.cast?.extents[unit.id];
  if (!extent) return [];
  const sprite = art.spriteFor(unit.look.sprite, "building");
  const { width, height } = art.cell(sprite);
  /** @param {Point} point @param {number} span */
  const figure = (point, span) => {
    const [x, y] = camera.toScreen(point);
    const scale = (span * camera.across) / (width - 2);
    return { unit, sprite, x, y, scale, lift: 0, head: y - height * scale, halfWidth: (width * scale) / 2 };
  };
  const [[x, y], [wide, tall]] = [unit.at, extent];
  if (!art.index.sprites[sprite].piece) return [figure([x, y + tall * 0.6], wide * 2.1)];
  const columns = Math.max(1, Math.round((2 * wide) / TILE));
  const span = (2 * wide) / columns;
  const rows = Math.max(
    1,
    Math.round((2 * tall * camera.down) / (PIECE_DEPTH * figure(unit.at, span).scale)),
  );
  return Array.from({ length: rows * columns }, (_, piece) => {
    const [column, row] = [piece % columns, Math.floor(piece / columns) + 1];
    return figure([x - wide + span * (column + 0.5), y - tall + (2 * tall * row) / rows], span * 1.1);
  });
}

/** @param {Stage} stage @param {Figure} figure */
export function paintBuilding({ pen, art, nowMs }, { unit, sprite, x, y, head, scale, halfWidth }) {
  if (unit.built < 1) {
    art.stamp(pen, sprite, x, y, scale, { alpha: 0.3 + 0.6 * unit.built });
    art.stamp(pen, "scaffold", x, y, (2 * halfWidth) / art.cell("scaffold").width);
    return;
  }
  const ruined = unit.pose === Pose.DEAD;
  const state = ruined ? ".ruined" : unit.health < DAMAGED_BELOW ? ".damaged" : "";
  art.stamp(pen, sprite + state, x, y, scale, { wash: unit.look.tint && `${unit.look.tint}a0` });
  if (!ruined && unit.health < BURNING_BELOW) {
    art.stamp(pen, "blaze", x, (y + head) / 2, scale * 0.7, { flip: (nowMs + y * 50) % 280 < 140 ? 1 : -1 });
  }
}

/** @param {Stage} stage */
export function paintBuildingBars({ pen, battle, camera, figures }) {
  const town = battle.cast?.town;
  const nearest = new Map(figures.filter((f) => f.unit.look.role === "building").map((f) => [f.unit, f]));
  for (const [unit, { y: foot, head }] of nearest) {
    const [x, y] = camera.toScreen(unit.at);
    const [top, width] = [y - (foot - head) * 0.8, Math.round(camera.across * 3)];
    if (unit.built < 1) bar(pen, BLUE, x, top, width, unit.built);
    else if (town?.project && town.site === unit.id) bar(pen, BLUE, x, top - 6, width, town.progress);
    if (unit.built >= 1 && unit.health > 0 && unit.health < 1) {
      bar(pen, unit.health < BURNING_BELOW ? ORANGE : GREEN, x, top, width, unit.health);
    }
  }
}
