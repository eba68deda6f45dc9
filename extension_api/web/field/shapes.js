// Bars, rings and lettering in the overlay's style.

import { INK } from "../constants.js";

/** @param {Pen} pen @param {string} colour @param {number} x @param {number} y @param {number} width @param {number} height */
export function box(pen, colour, x, y, width, height) {
  pen.fillStyle = colour;
  pen.fillRect(Math.round(x), Math.round(y), width, height);
}

/** @param {Pen} pen @param {string} colour @param {number} middle @param {number} y @param {number} width @param {number} share */
export function bar(pen, colour, middle, y, width, share) {
  box(pen, INK, middle - width / 2 - 1, y - 1, width + 2, 5);
  box(pen, colour, middle - width / 2, y, Math.ceil(width * share), 3);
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
