// The town, drawn from each building's footprint, as in overlay/view/field/buildings.py.

import { BLUE, BUILDINGS, GREEN, ICE, INK, LANE_TOWN_SIZE, ORANGE, Pose, TILE } from "../constants.js";
import { channels, faded } from "./colours.js";
import { bar, flat, rounded } from "./shapes.js";
import { tintOf } from "./walkers.js";

const { DAMAGED_BELOW, BURNING_BELOW, FLICKER_MS, PIECE_DEPTH } = BUILDINGS;
const PLAN = [...channels(ICE), 1];

/** One figure, or for a wall one for each piece. @param {Stage} stage @param {Unit} unit @returns {Figure[]} */
export function placeBuilding({ art, battle, camera }, unit) {
  const extent = battle.cast?.extents[unit.id];
  if (!extent) return [];
  const [sprite, alive] = [art.spriteFor(unit.look.sprite, "building"), unit.pose !== Pose.DEAD];
  const state = !alive ? ".ruined" : unit.health < DAMAGED_BELOW && unit.built >= 1 ? ".damaged" : "";
  const [[middleX, middleY], [wide, tall]] = [unit.at, extent.map((half) => Math.max(half, TILE / 4))];
  const isLane = camera.layout === "lane";
  const scaleFor = (/** @type {number} */ span) =>
    isLane ? LANE_TOWN_SIZE : (span * Math.abs(camera.across)) / (art.cell(sprite).width - 2);
  /** @param {string} name @param {Point} point @param {number} scale @returns {Figure} */
  const figure = (name, point, scale, joined = false) => {
    const [[x, y], { width, anchorY }] = [camera.toScreen(point), art.cell(name)];
    const [head, halfWidth] = [y - anchorY * scale, (width * scale) / 2];
    return {
      unit,
      sprite: name,
      x,
      y,
      scale,
      lift: 0,
      head,
      halfWidth,
      facing: 1,
      alive,
      hostile: false,
      spotlit: false,
      joined,
    };
  };
  if (!art.index.sprites[sprite].piece) {
    // The picture stands a little inside its footprint, and overhangs it as a roof does.
    const overhang = camera.isLow ? 1 : 1.15;
    return [figure(sprite + state, [middleX, middleY + tall * 0.6], scaleFor(overhang * 2 * wide))];
  }
  const columns = Math.max(1, rounded((2 * wide) / TILE));
  const [span, post] = [(2 * wide) / columns, `${sprite}.post${state}`];
  const scale = scaleFor(1.1 * span);
  // In the lane it runs more across the screen than down it.
  const step = isLane ? BUILDINGS.LANE_PIECE_DEPTH : (PIECE_DEPTH * scale) / camera.down;
  const rows = Math.max(1, rounded((2 * tall) / step));
  return Array.from({ length: rows * columns }, (_, piece) => {
    const [column, row] = [piece % columns, Math.floor(piece / columns) + 1];
    /** @type {Point} */
    const at = [middleX - wide + span * (column + 0.5), middleY - tall + (2 * tall * row) / rows];
    // In a low view a near post would hide what stands between the two.
    const isEnd = piece === 0 || (piece === rows * columns - 1 && !camera.isLow);
    return isEnd && post in art.index.cells
      ? figure(post, at, scale)
      : figure(sprite + state, at, scale, row > 1);
  });
}

/** @param {Stage} stage @param {Figure} figure */
export function paintBuilding(stage, figure) {
  const [{ pen, art }, { unit, sprite, x, y, head, scale, halfWidth }] = [stage, figure];
  const { height } = art.cell(sprite);
  const wash = tintOf(unit.look);
  // Only the farthest pieces keep their top outline, so that the rest join up.
  const cut = figure.joined ? 1 / height : 0;
  if (unit.built >= 1) {
    art.stamp(pen, sprite, x, y, scale, { wash, cut });
    if (figure.alive && unit.health < BURNING_BELOW) paintFire(stage, figure);
    return;
  }
  art.stamp(pen, sprite, x, y, scale, { wash: PLAN, alpha: 0.35, cut });
  art.stamp(pen, sprite, x, y, scale, { wash, cut: 1 - unit.built });
  art.fill(
    pen,
    "scaffold",
    [x - halfWidth, head + height * scale * 0.4, 2 * halfWidth, height * scale * 0.6],
    { wash },
  );
}

/** @param {Stage} stage @param {Unit} unit */
const piecesOf = ({ town }, unit) => town.filter((piece) => piece.unit === unit);

/** After its nearest piece. @param {Stage} stage @param {Figure} figure */
function paintFire(stage, figure) {
  const [{ pen, art, nowMs }, pieces] = [stage, piecesOf(stage, figure.unit)];
  if (figure !== pieces[pieces.length - 1]) return;
  const { x, head, halfWidth, sprite, scale } = pieces[pieces.length >> 1];
  for (const [flame, [across, down]] of [
    [0.3, 0.45],
    [0.72, 0.7],
  ].entries()) {
    const flip = (Math.floor(nowMs / FLICKER_MS) + figure.unit.row + flame) % 2 ? 1 : -1;
    art.stamp(
      pen,
      "blaze",
      x + halfWidth * (2 * across - 1),
      head + art.cell(sprite).height * scale * down,
      2,
      { flip },
    );
  }
}

/** A shadow on each footprint, which shows where nobody can walk. @param {Stage} stage */
export function paintFoundations({ pen, battle, camera }) {
  pen.fillStyle = faded(INK, 0.25);
  for (const { unit, wide, tall } of battle.buildings.filter(({ unit }) => unit.pose !== Pose.DEAD)) {
    flat(pen, camera, unit.at, () => pen.fillRect(-wide, -tall, 2 * wide + 0.6, 2 * tall));
  }
}

/** @param {Stage} stage */
export function paintBuildingBars(stage) {
  const { pen, battle, camera } = stage;
  const town = battle.cast?.town;
  for (const unit of new Set(stage.town.map((piece) => piece.unit))) {
    const pieces = piecesOf(stage, unit);
    const { head, joined, scale, alive } = pieces[pieces.length >> 1];
    const [left, top] = [camera.toScreen(unit.at)[0] - 18, joined ? head + scale : head];
    if (unit.built < 1) bar(pen, BLUE, [left, top - 12, 36, 4], unit.built);
    else if (town?.project && town.site === unit.id) bar(pen, BLUE, [left, top - 12, 36, 4], town.progress);
    if (unit.built >= 1 && alive && unit.health < 1) {
      bar(pen, unit.health < BURNING_BELOW ? ORANGE : GREEN, [left, top - 6, 36, 4], unit.health);
    }
  }
}
