// Text as the window draws it: the game's font inside a dark outline. As in overlay/art/lettering.py.

import { INK, OWN_SIGNS, WHITE } from "../constants.js";
import { channels, spelt } from "../field/colours.js";
import { blankPen, sharpnessOf, snapped } from "../field/shapes.js";

export const FONT = "20px Chatkeep";
const [DOT, LINE_HEIGHT, BASELINE] = [2, 24, 17];
const MOST_KEPT = 1500;
const PLAIN_PUNCTUATION = new Map([..."‘’“”–—×"].map((sign, place) => [sign, `''""--x`[place]]));

const ruler = blankPen(1, 1);
/** @type {Map<string, number>} */
const widths = new Map();
/** @type {Map<string, HTMLCanvasElement>} */
const pictures = new Map();

/** @template T @param {Map<string, T>} cache @param {string} key @param {() => T} make */
function kept(cache, key, make) {
  if (cache.size >= MOST_KEPT) cache.clear();
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}

/** The text in runs of the game's own font and of the system's, each with its width. @param {string} text */
function runsOf(text) {
  /** @type {{text: string, isOwn: boolean}[]} */
  const runs = [];
  for (const sign of [...text].map((typed) => PLAIN_PUNCTUATION.get(typed) ?? typed)) {
    const [isOwn, last] = [OWN_SIGNS.includes(sign), runs[runs.length - 1]];
    if (last?.isOwn === isOwn) last.text += sign;
    else runs.push({ text: sign, isOwn });
  }
  return runs.map((run) => {
    ruler.font = fontFor(run.isOwn, 1);
    return {
      ...run,
      width: Math.round(ruler.measureText(run.text).width) + (run.isOwn ? 0 : [...run.text].length),
    };
  });
}

/** @param {boolean} isOwn @param {number} times */
const fontFor = (isOwn, times) =>
  isOwn ? `${20 * times}px Chatkeep` : `bold ${17 * times}px "Segoe UI", "DejaVu Sans", sans-serif`;

/** At a scale of 1. @param {string} text */
export const widthOf = (text) =>
  kept(widths, text, () => runsOf(text).reduce((sum, run) => sum + run.width, DOT));

/** How many of these signs fit, and at least one. @param {string[]} signs @param {number} width */
function fitting(signs, width) {
  let [count, used] = [0, DOT];
  for (; count < signs.length; count++) {
    used += widthOf(signs[count]) - DOT;
    if (used > width) break;
  }
  return Math.max(count, 1);
}

/** @param {string} text @param {number} width */
export const shortened = (text, width) =>
  widthOf(text) <= width ? text : `${[...text].slice(0, fitting([...text], width - widthOf("…"))).join("")}…`;

/** Lines break at a space where there is one. @param {string} text @param {number} width */
export function wrapped(text, width) {
  const lines = [];
  for (let rest = [...text.trim().split(/\s+/).join(" ")]; rest.length; ) {
    let end = fitting(rest, width);
    if (end < rest.length && rest.lastIndexOf(" ", end) > 0) end = rest.lastIndexOf(" ", end);
    lines.push(rest.slice(0, end).join(""));
    rest = [...rest.slice(end).join("").trimStart()];
  }
  return lines;
}

/** Enlarged by whole steps, as a cell of the art is. @param {string} text @param {string} colour @param {number} times */
function rendered(text, colour, times) {
  const [width, height] = [widthOf(text) * times, LINE_HEIGHT * times];
  const [letters, smear, pen] = [0, 1, 2].map(() => blankPen(width, height));
  let left = DOT;
  for (const run of runsOf(text)) {
    Object.assign(letters, {
      font: fontFor(run.isOwn, times),
      fillStyle: colour,
      letterSpacing: `${run.isOwn ? 0 : times}px`,
    });
    letters.fillText(run.text, left * times, BASELINE * times);
    left += run.width;
  }
  for (let step = -DOT; step <= DOT; step++) smear.drawImage(letters.canvas, step * times, 0);
  for (let step = -DOT; step <= DOT; step++) pen.drawImage(smear.canvas, 0, step * times);
  pen.globalCompositeOperation = "source-in";
  pen.fillStyle = spelt(channels(INK).map((part, place) => part * channels(colour)[place]));
  pen.fillRect(0, 0, width, height);
  pen.globalCompositeOperation = "source-over";
  pen.drawImage(letters.canvas, 0, 0);
  return pen.canvas;
}

export class Writer {
  /** Each text since this was last emptied, and its colour. @type {[string, string][]} */
  written = [];

  /** @param {Pen} pen */
  constructor(pen) {
    this.pen = pen;
  }

  /**
   * `y` is the middle of the capitals. `align` runs from 0 (x is the left end) to 1 (the right).
   * @param {string} text @param {number} x @param {number} y
   */
  write(text, x, y, { scale = 1, colour = WHITE, alpha = 1, align = 0 } = {}) {
    if (!text || alpha <= 0) return;
    const { pen } = this;
    const [width, times] = [widthOf(text) * scale, Math.min(Math.ceil(scale * sharpnessOf(pen) - 0.01), 4)];
    const picture = kept(pictures, `${times} ${colour} ${text}`, () => rendered(text, colour, times));
    const [left, top] = [snapped(pen, x - align * width), snapped(pen, y - (LINE_HEIGHT / 2 - 2) * scale)];
    pen.globalAlpha = Math.min(alpha, 1);
    pen.drawImage(picture, left, top, width, LINE_HEIGHT * scale);
    pen.globalAlpha = 1;
    this.written.push([text, colour]);
  }
}
