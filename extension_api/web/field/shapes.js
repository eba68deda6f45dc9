// Bars, rings and lettering in the overlay's style.

import { INK, SLATE } from "../constants.js";

/** @type {WeakMap<Pen, number>} */
const sharpness = new WeakMap();

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** Halves go to the even number, as in Python. @param {number} value */
export const rounded = (value) =>
  Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);

/** @param {HTMLCanvasElement} canvas */
export function penOf(canvas) {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("This browser cannot draw on a canvas.");
  return pen;
}

/** @param {number} width @param {number} height */
export const blankPen = (width, height) =>
  penOf(Object.assign(document.createElement("canvas"), { width, height }));

/** From here on it draws in points of this many pixels. @param {Pen} pen @param {number} pixels */
export function sharpen(pen, pixels) {
  pen.scale(pixels, pixels);
  sharpness.set(pen, pixels);
}

/** @param {Pen} pen */
export const sharpnessOf = (pen) => sharpness.get(pen) ?? 1;

/** The nearest edge of a pixel. @param {Pen} pen @param {number} points */
export const snapped = (pen, points) => Math.round(points * sharpnessOf(pen)) / sharpnessOf(pen);

/** @param {Pen} pen @param {string} colour @param {number} x @param {number} y @param {number} width @param {number} height */
export function box(pen, colour, x, y, width, height) {
  // An edge through the middle of a pixel falls as it does in the window.
  const [left, top] = [snapped(pen, x - 1e-4), snapped(pen, y + 1e-4)];
  pen.fillStyle = colour;
  pen.fillRect(left, top, snapped(pen, x + width - 1e-4) - left, snapped(pen, y + height + 1e-4) - top);
}

/** @param {Pen} pen @param {string} colour @param {number[]} area Left, top, width and height. @param {number} share */
export function bar(pen, colour, [left, top, width, height], share, rest = SLATE) {
  box(pen, INK, left - 1, top - 1, width + 2, height + 2);
  box(pen, rest, left, top, width, height);
  box(pen, colour, left, top, width * clamp(share, 0, 1), height);
}

/** Draws on the ground, in world units from a point of it. @param {Pen} pen @param {View} view @param {Point} at @param {() => void} draw */
export function flat(pen, view, at, draw) {
  pen.save();
  pen.transform(view.across, 0, view.lean, view.down, ...view.toScreen(at));
  draw();
  pen.restore();
}

/** A round picture lying on the ground. @param {Stage} stage @param {string} name @param {Point} at @param {number} radius @param {string} dye @param {number} alpha */
export function circle({ pen, art, camera }, name, at, radius, dye, alpha) {
  const [x, y] = camera.toScreen(at);
  const [wide, tall] = [radius * Math.abs(camera.across), radius * camera.down];
  pen.save();
  pen.transform(1, 0, camera.lean / camera.down, 1, x, y);
  art.fill(pen, name, [-wide, -tall, 2 * wide, 2 * tall], { dye, alpha });
  pen.restore();
}

/** Made of the atlas's digits, and centred on x, y. @param {Stage} stage @param {string} text @param {number} x @param {number} y @param {number} scale @param {import("./art.js").Manner} [manner] */
export function numeral({ pen, art }, text, x, y, scale, manner) {
  const step = (art.cell("digit.0").width - 2) * scale;
  // From the right, so that each digit's outline lies under the one before it.
  for (let place = text.length - 1; place >= 0; place--) {
    art.stamp(pen, `digit.${text[place]}`, x + (place - (text.length - 1) / 2) * step, y, scale, manner);
  }
}

/**
 * An ellipse, filled or with a line this thick.
 * @param {Pen} pen @param {string} colour @param {Point} at @param {Point} radii
 */
export function oval(pen, colour, at, radii, { line = 0, alpha = 1 } = {}) {
  pen.beginPath();
  pen.ellipse(...at, Math.max(radii[0], 0), Math.max(radii[1], 0), 0, 0, 2 * Math.PI);
  pen.fillStyle = pen.strokeStyle = colour;
  pen.globalAlpha = Math.max(alpha, 0);
  pen.lineWidth = line;
  if (line) pen.stroke();
  else pen.fill();
  pen.globalAlpha = 1;
}

/** @param {Pen} pen @param {number} size */
export function useFont(pen, size) {
  pen.font = `${size}px Chatkeep, sans-serif`;
  pen.textAlign = "center";
}

/** Outlined, and centred on x. @param {Pen} pen @param {string} text @param {string} colour @param {number} x @param {number} baseline */
export function shout(pen, text, colour, x, baseline) {
  pen.lineWidth = 4;
  pen.lineJoin = "round";
  pen.strokeStyle = INK;
  pen.fillStyle = colour;
  pen.strokeText(text, Math.round(x), Math.round(baseline));
  pen.fillText(text, Math.round(x), Math.round(baseline));
}
