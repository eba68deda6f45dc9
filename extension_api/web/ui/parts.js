// The small pieces that every panel is made of.

import { penOf } from "../field/shapes.js";
import { h } from "./dom.js";

/** @import { Art } from "../field/art.js" */
/** @import { Game } from "../game.js" */
/** @import { Child } from "./dom.js" */

// What the game refuses a hero who is off the field.
const ON_THE_FIELD = new Set(
  "attack goto hold stop why gather build repair vote pick donate leave".split(" "),
);

/** A cell of the atlas, centred in a square. @param {Art} art @param {string} name @param {number} side @param {string} [dye] for cloth */
export function icon(art, name, side, dye) {
  const created = (/** @type {HTMLCanvasElement} */ canvas) => {
    canvas.width = canvas.height = side * 2;
    const { width, height, anchorX, anchorY } = art.cell(name);
    const fitting = (side * 2) / Math.max(width, height, 1);
    const scale = fitting >= 4 ? Math.floor(fitting / 2) * 2 : fitting;
    const [x, y] = [side + (anchorX - width / 2) * scale, side + (anchorY - height / 2) * scale];
    art.stamp(penOf(canvas), name, x, y, scale);
    if (dye) art.stamp(penOf(canvas), `${name}.cloth`, x, y, scale, { dye });
  };
  const style = { width: `${side}px`, height: `${side}px` };
  return h("canvas.icon", { key: `${name} ${side} ${dye}`, "aria-hidden": true, style, created });
}

/** @param {Art} art @param {string} material */
export const materialIcon = (art, material) => icon(art, art.first(`load.${material}`, "load"), 22);

/** @param {string} label @param {number} share @param {string} colour Its fill, in base.css. @param {string} text */
export function meter(label, share, colour, text) {
  const percent = Math.round(Math.min(Math.max(share, 0), 1) * 100);
  const style = { "--share": `${percent}%`, "--fill": `var(--dark-${colour})` };
  return h("div.meter", { role: "meter", "aria-label": label, "aria-valuenow": percent, style }, text);
}

/**
 * A button that sends a command. `pressed` marks the present choice, and `says` names it in the fates.
 * @param {Game} game @param {string} label @param {Command} command
 * @param {{pressed?: boolean, disabled?: boolean, says?: string, picture?: Child}} [options]
 */
export function order(game, label, command, { pressed, disabled, says, picture } = {}) {
  const able = ON_THE_FIELD.has(command.type) ? game.fighter : game.line === "online" && game.hero;
  const props = {
    type: "button",
    // A list may shift under a finger, and the press must not pass to the button that takes its place.
    key: says,
    "aria-label": says,
    "aria-pressed": pressed,
    disabled: disabled || !able,
    onclick: () => game.send(says ?? label, command),
  };
  return h("button", props, picture, label);
}

/** When a skill can be used; empty if it can now. A new level counts from the next wave. @param {Hero} hero @param {HotbarButton} skill */
export function lockedUntil(hero, { unlocks_at: level }) {
  if (!level) return "";
  return hero.level < level ? `level ${level}` : "next wave";
}

/** @param {string} title @param {Child[]} children */
export const section = (title, ...children) => h("section", { key: title }, h("h2", {}, title), ...children);

/** @param {Child[]} buttons */
export const choices = (...buttons) => h("div.choices", {}, ...buttons);

/** @param {Child[]} words */
export const note = (...words) => h("p.note", {}, ...words);

/** @param {Child} title @param {Child} detail @param {Child} action @param {Child} [picture] */
export const entry = (title, detail, action, picture) =>
  h("div.entry", {}, picture, h("div.words", {}, h("b", {}, title), h("small", {}, detail)), action);

/** @param {Game} game @param {Schemas["Score"][]} scores @param {string} heading */
export function scoreTable(game, scores, heading) {
  const heads = ["#", "Hero", heading].map((title) => h("th", { scope: "col" }, title));
  const rows = scores.map(({ user_id, shown_name, points }, place) => {
    const cells = [place + 1, shown_name, points].map((value) => h("td", {}, value));
    return h("tr", { "aria-current": user_id === game.hero?.user_id }, cells);
  });
  return h("table", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, rows));
}
