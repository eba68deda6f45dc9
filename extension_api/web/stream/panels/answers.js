// Answers to viewers, as cards: overlay/hud/answers.py picks them, and overlay/view/panels/answer_cards.py draws them.

import {
  ANSWER_HEADING,
  ANSWER_LEAST_MS,
  ANSWER_LINE,
  ANSWER_MS,
  ANSWER_WIDTH,
  GOLD,
  INK,
  MOST_ANSWERS_WAITING,
  SALMON,
  SMALL_TEXT,
  TONES,
  WHITE,
} from "../../constants.js";
import { box } from "../../field/shapes.js";
import { shortened, widthOf } from "../lettering.js";

/** `names` are of all who asked this. @typedef {{names: string[], lines: string[], tone: Tone, shownMs: number}} Answer */

const [MARGIN, GAP, PADDING] = [6, 4, 8];

export class Answers {
  /** @type {Answer[]} */
  shown = [];
  /** @type {Answer[]} */
  #waiting = [];

  /** A viewer's new answer replaces their last, and those who asked the same share one. @param {Headline[]} headlines @param {number} nowMs */
  hear(headlines, nowMs) {
    for (const { card: lines = [], name, tone } of headlines) {
      const names = name ? [name] : [];
      const isSame = (/** @type {Answer} */ card) => card.lines.join("\n") === lines.join("\n");
      const shared = [...this.shown, ...this.#waiting].find(isSame);
      // The newest name comes first, since a long list is cut short.
      if (shared) Object.assign(shared, { names: [...new Set([...names, ...shared.names])], shownMs: nowMs });
      else this.#waiting.push({ names, lines, tone, shownMs: 0 });
      this.keep((card) => isSame(card) || card.names.length !== 1 || card.names[0] !== name);
    }
    this.#waiting = this.#waiting.slice(-MOST_ANSWERS_WAITING);
  }

  /** @param {(card: Answer) => boolean} stays */
  keep(stays) {
    [this.shown, this.#waiting] = [this.shown.filter(stays), this.#waiting.filter(stays)];
  }

  /** A card keeps its place until it goes. It goes sooner while others wait. @param {number} nowMs @param {number} most */
  advance(nowMs, most) {
    const next = () => this.#waiting.splice(0, 1).map((card) => ({ ...card, shownMs: nowMs }));
    const isFull = this.shown.length >= most;
    this.shown = this.shown.slice(0, most).flatMap((card) => {
      if (this.#waiting.length && isFull && nowMs - card.shownMs >= ANSWER_LEAST_MS) return next();
      return nowMs - card.shownMs < ANSWER_MS ? [card] : [];
    });
    while (this.#waiting.length && this.shown.length < most) this.shown.push(...next());
  }
}

/** Side by side in the lane, and one below another elsewhere. @param {StreamStage} stage @param {Answer[]} answers @param {string} prefix @returns {Painting[]} */
export function answerCards({ pen, camera, room, writer }, answers, prefix) {
  let [inset, next] = [MARGIN, camera.ceiling + (camera.isLow ? 1 : 8)];
  const most = ANSWER_WIDTH - 2 * PADDING;
  return answers.map((answer) => {
    const [lines, heading] = [
      answer.lines.map((line) => shortened(line, most)),
      shortened(answer.names.join(", "), most / SMALL_TEXT),
    ];
    const width = Math.max(widthOf(heading) * SMALL_TEXT, ...lines.map(widthOf)) + 2 * PADDING;
    const above = heading ? ANSWER_HEADING : 0;
    const [left, top, , height] = room.take(
      camera.fromTheFarSide(inset, width),
      next,
      width,
      above + ANSWER_LINE * lines.length + 5,
    );
    if (camera.layout === "lane") inset += width + GAP;
    else next += height + GAP;
    return () => {
      const edge = answer.tone === "bad" ? SALMON : GOLD;
      box(pen, edge, left, top, width, height);
      box(pen, INK, left + 1, top + 1, width - 2, height - 2);
      writer.write(heading, left + PADDING, top + 9, { scale: SMALL_TEXT, colour: edge });
      for (const [place, line] of lines.entries()) {
        let x = left + PADDING;
        for (const [order, run] of runsOf(line, prefix).entries()) {
          writer.write(run, x, top + 1 + above + (place + 0.5) * ANSWER_LINE, {
            colour: order % 2 ? TONES.good : WHITE,
          });
          x += widthOf(run) - widthOf("");
        }
      }
    };
  });
}

/** The line, cut so that every second piece is a word to type. @param {string} line @param {string} prefix */
function runsOf(line, prefix) {
  const escaped = prefix.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return line.split(new RegExp(`(?<!\\S)(${escaped}[\\p{L}\\p{N}_]+)`, "u"));
}
