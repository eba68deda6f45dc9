// Heroes and monsters: where each is drawn, its outfit and its weapon. As in overlay/view/field/figures.py.

import { BONE, FIGURES, LIVERIES, LOOKS, Mark, POSES, Pose, STAGE, STEEL, TOOLS } from "../constants.js";
import { channels } from "./colours.js";
import { layersOf } from "./outfit.js";
import { stanceOf } from "./poses.js";
import { clamp } from "./shapes.js";

/** @import { Art } from "./art.js" */

const SPOTLIT_DEPTH = 10000;

/** @param {Look} look */
export const isHostile = ({ role }) => role === "monster" || role === "boss";

/** How much larger than the rest a look is drawn. @param {Art} art @param {Look} look */
export function zoomOf(art, { sprite, role }) {
  const { zoom } = art.index.sprites[art.spriteFor(sprite, role)];
  return role === "boss" && zoom === 1 ? art.index.boss_zoom : zoom;
}

/**
 * `ceiling` is the line that a flyer stays under.
 * @param {Stage} stage @param {Unit} unit @param {Point} feet @param {number} scale @param {number} ceiling @returns {Figure}
 */
export function placeWalker({ art, camera, nowMs, size }, unit, [x, y], scale, ceiling) {
  const { role, flying } = unit.look;
  const sprite = art.spriteFor(unit.look.sprite, role);
  const cell = art.cell(sprite);
  const [alive, height] = [unit.pose !== Pose.DEAD, (cell.height - 1) * scale];
  const aloft = alive ? 1 : clamp(1 - (nowMs - unit.poseSinceMs) / 300, 0, 1);
  const hover = (STAGE.HOVER + 1.5 * Math.sin(nowMs / 260 + unit.id)) * size * aloft;
  const lift = flying ? Math.min(Math.max(y - height - ceiling, 0), hover) : 0;
  const head = y - (alive ? lift + height : 9 * size);
  return {
    unit,
    sprite,
    x,
    y,
    lift,
    head,
    scale,
    halfWidth: cell.width * 0.4 * scale,
    facing: unit.facing * Math.sign(camera.across),
    alive,
    hostile: isHostile(unit.look),
    spotlit: false,
  };
}

/** Flyers pass over everything, the fallen lie under the living, and no crowd hides a boss. @param {Stage} stage @param {Figure} figure */
export function depthOf({ isThrong, camera }, { unit: { look }, y, alive, spotlit, scale }) {
  // The lane is so shallow that the town would hide whoever is in it.
  if (look.role === "building") return Math.trunc(y) - (camera.layout === "lane" ? SPOTLIT_DEPTH : 0);
  let depth = y + (alive ? 1000 * Number(look.flying) : -6);
  if (spotlit) depth += SPOTLIT_DEPTH + 1000;
  if (look.role === "boss" && alive) depth += isThrong ? SPOTLIT_DEPTH - 1000 : 12 * scale;
  return Math.trunc(depth);
}

/** Whether it is seen over every effect. @param {Stage} stage @param {Figure} figure */
export const isLit = (stage, figure) => depthOf(stage, figure) >= SPOTLIT_DEPTH / 2;

/** The colour that a class wears in a throng. @param {Art} art @param {Look} look */
export const liveryOf = (art, look) => look.tint || LIVERIES[art.spriteFor(look.sprite, look.role)] || STEEL;

/** @param {Look} look @returns {Wash | undefined} */
export const tintOf = (look) => (look.tint ? [...channels(look.tint), 0.75] : undefined);

/** @param {Stage} stage @param {Figure} figure @param {boolean} struck @returns {Wash | undefined} */
function washOf({ art, isThrong }, { unit: { look, marks }, spotlit }, struck) {
  if (struck || marks & Mark.SLOWED) {
    const [red, green, blue, share] = struck ? FIGURES.FLASH : FIGURES.CHILL;
    // A boss is slowed and hit all the time, and must keep its colours.
    return [red, green, blue, look.role === "boss" ? share * 0.3 : share];
  }
  if (!isThrong) return tintOf(look);
  if (spotlit) return undefined;
  if (look.role === "hero") return [...channels(liveryOf(art, look)), LOOKS.LIVERY_WASH];
  return look.role === "monster" && !look.tint ? LOOKS.HORDE : tintOf(look);
}

/** @param {Stage} stage @param {Figure} figure @param {boolean} struck @param {string} [emote] What it acts out. */
export function paintWalker(stage, figure, struck, emote) {
  const { pen, art, battle, nowMs, isThrong } = stage;
  const { unit, sprite, scale, alive, facing: flip } = figure;
  const plate = battle.plates.get(unit.id);
  const [dye, inLivery] = [plate?.dye ?? BONE, isThrong && !figure.spotlit];
  if (unit.look.role === "hero" && !alive && nowMs - unit.poseSinceMs > POSES.FALL_MS / 2) {
    art.stamp(pen, "grave", figure.x, figure.y, scale, { flip });
    if (!inLivery)
      art.stamp(pen, "grave.cloth", figure.x, figure.y, scale, { flip, dye: plate?.style.dye || dye });
    return;
  }
  const stance = stanceOf(unit, nowMs, alive ? emote : undefined);
  const [x, y] = [figure.x + flip * scale * stance.lunge, figure.y - figure.lift - scale * stance.hop];
  const manner = { flip, tall: scale * stance.stretch, turn: stance.topple * flip, alpha: stance.opacity };
  const body = stance.stepping ? `${sprite}.step` : sprite;
  const wearer = plate && { ...plate, style: inLivery ? undefined : plate.style };
  const [{ cell: face }, ...layers] = wearer
    ? layersOf(art.index, sprite, stance.stepping, wearer)
    : [body, `${body}.cloth`].map((cell) => ({ cell, dye, at: undefined }));
  if (isThrong && unit.look.role === "boss" && alive) {
    for (const [across, down] of FIGURES.AROUND) {
      art.stamp(pen, face, x + across, y + down, scale, { ...manner, wash: FIGURES.SILHOUETTE });
    }
  }
  const wash = washOf(stage, figure, struck);
  art.stamp(pen, face, x, y, scale, { ...manner, wash });
  for (const [place, { cell, dye, at }] of inLivery ? [] : layers.entries()) {
    // The cloth comes first, and keeps its colour in a chill.
    const isWashed = struck || (place > 0 && unit.marks & Mark.SLOWED);
    art.stamp(pen, cell, x, y, scale, { ...manner, dye, at, wash: isWashed ? wash : undefined });
  }
  if (alive) paintGear(stage, figure, stance, [x, y]);
}

/** @param {Stage} stage @param {Figure} figure @param {ReturnType<typeof stanceOf>} stance @param {Point} feet */
function paintGear(stage, { unit, sprite, scale, spotlit, facing: flip }, stance, [x, y]) {
  const { pen, art, battle } = stage;
  const [plate, working] = [battle.plates.get(unit.id), unit.pose === Pose.WORK];
  // In a wave a worker takes up arms, whatever it carries.
  if (unit.carrying >= 0 && !working && battle.field?.status.phase !== "wave") {
    const load = art.first(`load.${battle.cast?.town.materials[unit.carrying]}`, "load");
    art.stamp(pen, load, x + 4 * flip * scale, y - 3 * scale, scale, { flip });
    return;
  }
  const { weapon, hand, swing } = art.index.sprites[sprite];
  const held = working ? toolOf(stage, unit) : art.first(`${weapon}.${plate?.weaponTier}`, `${weapon}`);
  const turn = (working || stance.emoting ? 1 : swing) * stance.swing * flip;
  const handY = y + scale * stance.stretch * (hand[1] - stance.handLift);
  art.stamp(pen, held, x + flip * scale * hand[0], handY, scale, { flip, turn });
  if (plate?.armourTier && (spotlit || !stage.isThrong)) {
    const manner = { flip, dye: art.index.rarities[plate.armourTier - 1] };
    art.stamp(pen, `armour.${plate.armourTier}`, x, y - 3 * scale * stance.stretch, scale * 0.8, manner);
  }
}

/** A worker swings the tool that suits the nearest building. @param {Stage} stage @param {Unit} worker */
function toolOf({ battle }, { at }) {
  let [tool, least] = ["hammer", Number.POSITIVE_INFINITY];
  for (const { unit, wide, tall } of battle.buildings) {
    const gap = Math.max(Math.abs(at[0] - unit.at[0]) - wide, Math.abs(at[1] - unit.at[1]) - tall);
    if (gap < least) [tool, least] = [TOOLS[unit.look.sprite] ?? "hammer", gap];
  }
  return tool;
}
