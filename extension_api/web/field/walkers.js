// Heroes and monsters: poses, outfits, weapons and marks.

import { BONE, GOLD, ICE, INK, Mark, Pose } from "../constants.js";
import { clamp } from "./camera.js";
import { oval } from "./shapes.js";

const HOVER = 12;
const FALL_MS = 700;
const STROKE_MS = 640;
const CHILL = "#73bfff99";
/** @type {[number, string][]} */
const BADGES = [
  [Mark.TAUNTED, "anger"],
  [Mark.SIEGE | Mark.HOLDING, "anchor"],
  [Mark.RETREATING, "white_flag"],
];

/** @param {Stage} stage @param {Unit} unit @param {number} size @returns {Figure} */
export function placeWalker({ art, battle, camera, nowMs }, unit, size) {
  const { role, flying } = unit.look;
  const sprite = art.spriteFor(unit.look.sprite, role);
  const { zoom } = art.index.sprites[sprite];
  const scale = size * (role === "boss" && zoom === 1 ? art.index.boss_zoom : zoom);
  const [x, y] = camera.toScreen(battle.place(unit));
  const { width, height } = art.cell(sprite);
  const alive = unit.pose !== Pose.DEAD;
  const hover = (HOVER + 1.5 * Math.sin(nowMs / 260 + unit.id)) * size;
  const lift = flying && alive ? clamp(y - height * scale - camera.ceiling, 0, hover) : 0;
  const head = alive ? y - lift - (height - 1) * scale : y - 9 * size;
  return { unit, sprite, x, y, lift, head, scale, halfWidth: width * scale * 0.45 };
}

/** @param {Stage} stage @param {Figure} figure */
export function paintWalker(stage, figure) {
  const { pen, art, battle, nowMs } = stage;
  const { unit, sprite, scale } = figure;
  const plate = battle.plates.get(unit.id);
  const dye = plate?.dye ?? BONE;
  const age = Math.max(nowMs - unit.poseSinceMs, 0);
  if (unit.pose === Pose.DEAD) {
    paintFallen(stage, figure, age, dye);
    return;
  }
  // Offset by id, or the whole army marches in step.
  const clock = nowMs + ((unit.id * 137) % 1000);
  const stepping = (unit.pose === Pose.WALK || unit.look.flying) && clock % 340 < 170;
  const blow = blowOf(unit.pose, age, clock);
  const x = figure.x + unit.facing * scale * 2.5 * blow;
  const y = figure.y - figure.lift - scale * (Number(stepping) + (unit.pose === Pose.CAST ? 1.5 : 0));
  const { complexions, weapon, hand, swing } = art.index.sprites[sprite];
  const body = stepping ? `${sprite}.step` : sprite;
  const flip = unit.facing;
  const wash = unit.marks & Mark.SLOWED ? CHILL : unit.look.tint && `${unit.look.tint}a0`;

  oval(pen, INK, [figure.x, figure.y], [figure.halfWidth, figure.halfWidth / 3], { alpha: 0.35 });
  const face = plate && complexions ? `${body}.${plate.complexion % complexions}` : body;
  art.stamp(pen, face, x, y, scale, { flip, wash });
  if (!unit.number) art.stamp(pen, `${body}.cloth`, x, y, scale, { flip, dye });
  if (plate?.armourTier) {
    const shade = art.index.rarities[plate.armourTier - 1];
    art.stamp(pen, `armour.${plate.armourTier}`, x, y - 3 * scale, scale * 0.8, { flip, dye: shade });
  }
  const working = unit.pose === Pose.WORK;
  if (unit.carrying >= 0 && !working) {
    const load = art.first(`load.${battle.cast?.town.materials[unit.carrying]}`, "load");
    art.stamp(pen, load, x + 4 * flip * scale, y - 3 * scale, scale, { flip });
  } else {
    const held = working ? "hammer" : art.first(`${weapon}.${plate?.weaponTier}`, `${weapon}`);
    const turn = (working ? 1 : swing) * (0.2 + 1.5 * blow) * flip;
    art.stamp(pen, held, x + flip * scale * hand[0], y + scale * hand[1], scale, { flip, turn });
  }
  if (unit.marks) paintMarks(stage, figure, clock);
}

/** From drawn back (below zero) to fully struck (1). @param {number} pose @param {number} age @param {number} clock */
function blowOf(pose, age, clock) {
  if (pose === Pose.WINDUP) return -0.7 * Math.min(age / 220, 1);
  if (pose === Pose.STRIKE) return clamp(1.4 - age / 190, 0, 1);
  if (pose !== Pose.WORK) return 0;
  const stroke = (clock / STROKE_MS) % 1;
  return stroke < 0.6 ? -stroke : (1 - stroke) * 2.2;
}

/** @param {Stage} stage @param {Figure} figure @param {number} age @param {string} dye */
function paintFallen({ pen, art }, { unit, sprite, x, y, scale }, age, dye) {
  const fall = Math.min(age / FALL_MS, 1);
  if (unit.look.role === "hero" && fall > 0.5) {
    art.stamp(pen, "grave", x, y, scale);
    art.stamp(pen, "grave.cloth", x, y, scale, { dye });
    return;
  }
  const turn = (-unit.facing * Math.min(fall * 3, 1) * Math.PI) / 2;
  art.stamp(pen, sprite, x, y, scale, { flip: unit.facing, turn, alpha: 2.5 - 2.5 * fall });
}

/** @param {Stage} stage @param {Figure} figure @param {number} clock */
function paintMarks({ pen, art, size }, { unit: { marks }, x, y, lift, head }, clock) {
  const [feet, height] = [y - lift, y - lift - head];
  if (marks & Mark.SHIELDED) art.stamp(pen, "bubble", x, feet - height / 2, height / 18, { dye: ICE });
  if (marks & Mark.BURNING) {
    art.stamp(pen, "blaze", x - 3 * size, feet - 2 * size, size * 0.8, { flip: clock % 200 < 100 ? 1 : -1 });
  }
  if (marks & Mark.BUFFED) {
    const rising = feet - height * (0.2 + 0.6 * ((clock / 700) % 1));
    art.stamp(pen, "chevron", x - 7 * size, rising, size * 0.7, { dye: GOLD });
  }
  const badge = BADGES.find(([mark]) => marks & mark);
  if (badge) art.stamp(pen, badge[1], x + 8 * size, head + 6 * size, size * 0.8);
}
