// A hero in a look, large enough to judge it.

import { CLOTH_BRIGHTNESS } from "../constants.js";
import { brightened, complexionOf } from "../field/colours.js";
import { emotePosture, emoteSign, SIGN_AT } from "../field/emotes.js";
import { layersOf } from "../field/outfit.js";
import { penOf } from "../field/shapes.js";
import { h } from "./dom.js";

/** @import { Art } from "../field/art.js" */
/** @import { Style } from "../field/outfit.js" */
/** @import { Game } from "../game.js" */

/** @typedef {Record<string, string>} Worn By part, the id of a choice. */
/** @typedef {{sprite: string, complexion: number, dye: string, style: Style}} Sitter */

// In the art's pixels: room for the tallest hat.
const SIDE = 24;
const BUST = 16;
const BUST_EYE = [8.5, 10.5];

/** @param {Game} game @param {Art} art @param {Hero} hero @param {Worn} [worn] @returns {Sitter} */
export function sitterOf(game, art, hero, worn = hero.look?.worn ?? {}) {
  /** @param {string} part */
  const value = (part) =>
    game.guide?.looks?.find((choice) => choice.part === part && choice.id === worn[part])?.value ?? "";
  const spec = game.guide?.specs?.find(({ id }) => id === hero.progress?.spec);
  const hat = worn.hat === "none" ? "none" : value("hat");
  return {
    sprite: art.spriteFor(
      (spec ?? game.guide?.classes.find(({ id }) => id === hero.class))?.sprite ?? "",
      "hero",
    ),
    complexion: complexionOf(hero.user_id),
    dye: brightened(hero.look?.chat_colour ?? "", CLOTH_BRIGHTNESS),
    style: { skin: value("skin"), hair: value("hair"), haircut: value("haircut"), dye: value("colour"), hat },
  };
}

/** Head and shoulders, in a square. @param {Art} art @param {Sitter} sitter @param {number} side */
export function portrait(art, sitter, side) {
  const created = (/** @type {HTMLCanvasElement} */ canvas) => {
    const [scale, [x, y]] = [3, art.index.sprites[sitter.sprite].eye ?? [0, -10]];
    canvas.width = canvas.height = BUST * scale;
    paintBody(penOf(canvas), art, sitter, [(BUST_EYE[0] - x) * scale, (BUST_EYE[1] - y) * scale], scale);
  };
  const style = { width: `${side}px`, height: `${side}px` };
  return h("canvas.icon", { key: JSON.stringify(sitter), "aria-hidden": true, style, created });
}

/** With a weapon, and acting out `emote` if there is one. @param {Art} art @param {Sitter} sitter @param {string} emote */
export function preview(art, sitter, emote) {
  const [scale, nowMs] = [4, emote ? Math.floor(performance.now() / 50) * 50 : 0];
  const created = (/** @type {HTMLCanvasElement} */ canvas) => {
    [canvas.width, canvas.height] = [(SIDE + 6) * scale, (SIDE + 3) * scale];
    const [pen, x, y] = [penOf(canvas), 10 * scale, canvas.height - 2 * scale];
    const { lunge, hop, stretch, topple, swing, handLift } = emotePosture(emote, nowMs);
    const { weapon, hand } = art.index.sprites[sitter.sprite];
    pen.save();
    pen.translate(x + lunge * scale, y - hop * scale);
    pen.rotate(topple);
    pen.scale(1, stretch);
    const turn = emote ? swing : 0;
    art.stamp(pen, weapon ?? "", hand[0] * scale, (hand[1] - handLift) * scale, scale, { turn });
    // Last, so that no weapon hides the face.
    paintBody(pen, art, sitter, [0, 0], scale);
    pen.restore();
    if (emote) art.stamp(pen, emoteSign(emote, nowMs), canvas.width - 24, y + SIGN_AT[1] * scale, scale - 1);
  };
  const key = JSON.stringify([sitter, emote, nowMs]);
  return h("canvas.icon", { key, role: "img", "aria-label": "Your hero", created });
}

/** @param {Pen} pen @param {Art} art @param {Sitter} sitter @param {Point} feet @param {number} scale */
function paintBody(pen, art, sitter, [x, y], scale) {
  for (const { cell, dye, at } of layersOf(art.index, sitter.sprite, false, sitter)) {
    art.stamp(pen, cell, x + at[0] * scale, y + at[1] * scale, scale, { dye });
  }
}
