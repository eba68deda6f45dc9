// The feed and the banner, as in overlay/view/panels/feed.py. They run on the page's clock, so they clear in a pause.

import {
  ANSWER_WIDTH,
  BANNER_MS,
  BANNER_TONES,
  FEED,
  INK,
  MOST_ANSWERS,
  PANEL,
  TONES,
  WHITE,
} from "../../constants.js";
import { faded } from "../../field/colours.js";
import { box, clamp, rounded } from "../../field/shapes.js";
import { shortened, widthOf, wrapped } from "../lettering.js";
import { Answers } from "./answers.js";

/** @typedef {{lines: string[], colour: string, said: string, shownS: number}} Item */

const { STALE_MS, MOST_WAITING, MOST_LINES, FEED_WIDTH, FEED_SCALE, LINE_STEP } = FEED;
const BANNER_S = BANNER_MS / 1000;
/** @type {Record<string, string>} */
const COLOURS = TONES;

/** Nothing pushes it off the screen before this. @param {Item} item */
const readingS = ({ lines }) => 1 + 1.5 * lines.length;
/** @param {Headline} line */
const keyOf = ({ time_ms, text }) => `${time_ms} ${text}`;

export class NewsFeed {
  answers = new Answers();
  /** @type {Item[]} */
  #waiting = [];
  /** @type {Item[]} */
  #shown = [];
  /** @type {Item[]} */
  #banners = [];
  /** Each field repeats the last few lines. @type {Set<string>} */
  #heard = new Set();
  #retractions = 0;

  /** Returns the lines that are new. @param {Field} field @param {StreamStage["camera"]} camera @param {number} clockS */
  hear({ headlines, time_ms, retractions = 0 }, camera, clockS) {
    if (retractions !== this.#retractions) this.#keepOnly(headlines);
    const fresh = headlines.filter(
      (line) => !this.#heard.has(keyOf(line)) && line.text.trim() && time_ms - line.time_ms <= STALE_MS,
    );
    [this.#heard, this.#retractions] = [new Set(headlines.map(keyOf)), retractions];
    for (const { text: said, tone, banner, card } of fresh) {
      if (banner)
        this.#banners = [{ lines: [said], colour: COLOURS[BANNER_TONES[tone]], said, shownS: clockS }];
      else if (!card?.length)
        this.#waiting.push({
          lines: wrapped(said, FEED_WIDTH).slice(0, MOST_LINES),
          colour: TONES[tone],
          said,
          shownS: 0,
        });
    }
    this.#waiting = this.#waiting.slice(-MOST_WAITING);
    // The lane has room for less, and is cleared sooner.
    const isLane = camera.layout === "lane";
    this.answers.hear(
      fresh.filter(({ card }) => card?.length),
      clockS * 1000,
    );
    this.answers.advance(
      clockS * 1000,
      isLane ? clamp(Math.floor(camera.width / ANSWER_WIDTH), 1, MOST_ANSWERS) : MOST_ANSWERS,
    );
    this.#advance(clockS, isLane ? 2 : MOST_LINES, isLane ? 2 : 5);
    return fresh;
  }

  /** A page is not told whose name was taken back, so it keeps only what the game still sends. @param {Headline[]} headlines */
  #keepOnly(headlines) {
    const stands = (/** @type {Item} */ { said }) => headlines.some(({ text }) => text === said);
    [this.#waiting, this.#shown, this.#banners] = [this.#waiting, this.#shown, this.#banners].map((items) =>
      items.filter(stands),
    );
    this.answers.keep(({ names, lines }) =>
      (names.length ? names : [""]).every((asker) =>
        headlines.some(({ name, card }) => name === asker && `${card}` === `${lines}`),
      ),
    );
  }

  /** @param {number} clockS @param {number} mostLines @param {number} lingersS */
  #advance(clockS, mostLines, lingersS) {
    this.#shown = this.#shown.filter((item) => clockS - item.shownS < readingS(item) + lingersS);
    while (this.#waiting.length) {
      const lines = [...this.#shown, this.#waiting[0]].reduce((sum, item) => sum + item.lines.length, 0);
      if (lines <= mostLines || !this.#shown.length)
        this.#shown.push({ ...this.#waiting.splice(0, 1)[0], shownS: clockS });
      else if (clockS - this.#shown[0].shownS > readingS(this.#shown[0])) this.#shown.shift();
      else return;
    }
  }

  /** @param {StreamStage} stage */
  feed({ pen, camera, room, writer }) {
    const scale = FEED_SCALE[camera.layout];
    const step = rounded(LINE_STEP * scale);
    /** @type {Painting[]} */
    const paintings = [];
    let next = camera.ceiling + (camera.isLow ? 2 : 8);
    for (const { lines, colour } of this.#shown) {
      const [width, height] = [Math.max(...lines.map(widthOf)) * scale + 14, step * lines.length + 1];
      const [left, top] = [camera.fromTheFarSide(6, width), next];
      if (!room.isFree(left, top, width, height)) break;
      room.take(left, top, width, height);
      next += height + 1;
      paintings.push(() => {
        box(pen, PANEL, left, top, width, height);
        box(pen, colour, left + width - 3, top, 3, height);
        for (const [place, line] of lines.entries())
          writer.write(line, left + 5, top + (place + 0.5) * step - 1, { scale, colour });
      });
    }
    return paintings;
  }

  /** A notice takes the banner's place for as long as it lasts. @param {StreamStage} stage @param {string} notice @param {number} clockS */
  banner(stage, notice, clockS) {
    if (notice) return ribbon(stage, notice, WHITE, 1, 1);
    return this.#banners.flatMap(({ said, colour, shownS }) => {
      const age = clockS - shownS;
      const alpha = Math.min(1, 0.2 + age * 6, (BANNER_S - age) * 3);
      return age > BANNER_S ? [] : ribbon(stage, said, colour, alpha, stage.camera.isLow ? 1.5 : 2);
    });
  }
}

/** @param {StreamStage} stage @param {string} text @param {string} colour @param {number} alpha @param {number} largest @returns {Painting[]} */
function ribbon({ pen, camera, room, writer }, text, colour, alpha, largest) {
  const [most, isLane] = [camera.isLow ? 450 : 680, camera.layout === "lane"];
  const scale = [2, 1.5].find((size) => size <= largest && widthOf(text) * size < most) ?? 1;
  const lines = wrapped(text, most / scale)
    .slice(0, 4)
    .map((line) => shortened(line, most));
  const [width, height] = [
    Math.max(...lines.map(widthOf)) * scale + 36,
    LINE_STEP * scale * lines.length + 10,
  ];
  const [left, top] = [
    isLane ? camera.fromTheKeep(14, width) : (camera.width - width) / 2,
    camera.ceiling + (camera.isLow ? 4 : 160),
  ];
  if (isLane && largest > 1 && !room.isFree(left, top, width, height)) return [];
  room.take(left, top - 2, width, height + 4);
  const paint = () => {
    box(pen, faded(INK, 0.86 * alpha), left, top, width, height);
    for (const y of [top - 2, top + height]) box(pen, faded(colour, alpha), left - 8, y, width + 16, 2);
    for (const [place, line] of lines.entries()) {
      writer.write(line, left + width / 2, top + 4 + (place + 0.5) * LINE_STEP * scale, {
        scale,
        colour,
        alpha,
        align: 0.5,
      });
    }
  };
  return [paint];
}
