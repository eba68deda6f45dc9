// Names, monsters' numbers and speech on a player's page, kept from covering each other or the fight.

import { isFoe } from "../battle.js";
import { BLOOD, GOLD, INK, SLATE, TONES, WHITE } from "../constants.js";
import { box, clamp, useFont } from "./shapes.js";

const HEIGHT = 16;
// The panels and the radar lie along the top.
const MARGIN = 30;
const MOST_NAMES = 40;
const NAMES_IN_A_THRONG = 12;
const MOST_NUMBERS = 60;
const LONGEST_NAME = 16;
const LONGEST_SPEECH = 40;
const SPEECH_MS = 2400;
// With more heroes than there is room to name, they take turns.
const TURN_MS = 4000;
// A tag keeps its place this long, or it would flicker as units jostle.
const SETTLED_MS = 1500;
const ROOMY_FROM = 600;
// The places that a tag tries: rows above the head, or from -1 below the feet, and half widths aside.
const CLOSE_BY = [
  [0, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
  [1, 0],
];
const FARTHER = [0, -1, 1, -2, 2, 3, -3].flatMap((row) => [0, -1, 1].map((aside) => [row, aside]));

/** @typedef {{left: number, top: number, width: number, height: number}} Area */
/** @typedef {Area & {figure: Figure, paper: string, place: number[], sinceMs: number}} Tag */

/** @param {Area} a @param {Area} b */
export const overlap = (a, b) =>
  a.left < b.left + b.width &&
  b.left < a.left + a.width &&
  a.top < b.top + b.height &&
  b.top < a.top + a.height;

/** @param {string} text @param {number} most */
const shortened = (text, most) =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;

/** @param {Figure} figure @returns {Area} */
const bodyOf = ({ x, y, lift, head, halfWidth }) => ({
  left: x - halfWidth * 0.6,
  top: head + 2,
  width: halfWidth * 1.2,
  height: y - lift - head - 6,
});

class Board {
  /** @type {Tag[]} */
  tags = [];
  /** What later tags must leave in view. @type {Area[]} */
  spared = [];

  /** @param {Stage} stage @param {Tag[]} before */
  constructor({ pen, camera, nowMs }, before) {
    this.nowMs = nowMs;
    this.settled = before.filter((tag) => Math.abs(nowMs - tag.sinceMs) < SETTLED_MS);
    this.pen = pen;
    this.camera = camera;
  }

  /**
   * Draws the tag in the first free place, if there is one.
   * @param {Figure} figure @param {string} text @param {string} ink @param {string} paper @param {number[][]} places
   */
  pin(figure, text, ink, paper, places) {
    const { pen, camera } = this;
    const width = 2 * Math.ceil(pen.measureText(text).width / 2) + 4;
    const lowest = camera.height - HEIGHT;
    const last = this.settled.find((tag) => tag.figure.unit.id === figure.unit.id && tag.paper === paper);
    for (const place of last ? [last.place, ...places] : places) {
      const [row, aside] = place;
      const wanted = (row < 0 ? figure.y + 2 - HEIGHT : figure.head - 6 - HEIGHT) - row * (HEIGHT + 1);
      const top = Math.round(clamp(wanted, camera.ceiling + MARGIN, lowest));
      const left = Math.round(clamp(figure.x + ((aside - 1) * width) / 2, 0, camera.width - width));
      const tag = {
        left,
        top,
        width,
        height: HEIGHT,
        figure,
        paper,
        place,
        sinceMs: place === last?.place ? last.sinceMs : this.nowMs,
      };
      const covers = (/** @type {Area} */ area) => overlap(area, tag);
      if (this.tags.some(covers) || this.spared.some(covers)) continue;
      this.tags.push(tag);
      if (row > 0) box(pen, ink, figure.x, top + HEIGHT, 1, Math.max(figure.head - top - HEIGHT, 0));
      if (row < -1) box(pen, ink, figure.x, figure.y, 1, Math.max(top - figure.y, 0));
      box(pen, paper, left, top, width, HEIGHT);
      pen.fillStyle = ink;
      pen.fillText(text, left + width / 2 + 1, top + 13);
      return true;
    }
    return false;
  }
}

/**
 * Returns where the tags went, since a tap on one counts for its unit.
 * @param {Stage} stage @param {Tag[]} before
 */
export function paintTags(stage, before) {
  const { pen, art, battle, camera, own } = stage;
  const walkers = stage.walkers.filter(({ x }) => x > 0 && x < camera.width);
  const board = new Board(stage, before);
  useFont(pen, 15);
  if (own) {
    art.stamp(pen, "pointer", own.x, own.head - 1, 2, { dye: GOLD });
    board.pin(own, "YOU", INK, GOLD, [[0, 0]]);
    board.spared.push(bodyOf(own));
  }
  const isTarget = (/** @type {Figure} */ { unit }) => unit.number === own?.unit.target;
  const rank = (/** @type {Figure} */ f) => (isTarget(f) ? -2 : f.unit.look.role === "boss" ? -1 : f.unit.id);
  const foes = walkers
    .filter(({ unit }) => isFoe(unit))
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MOST_NUMBERS);
  for (const foe of foes) {
    board.pin(
      foe,
      `${foe.unit.number}`,
      isTarget(foe) ? BLOOD : WHITE,
      isTarget(foe) ? WHITE : BLOOD,
      CLOSE_BY,
    );
  }

  // A small view is for aiming, so there the others go unnamed.
  const roomy = camera.width >= ROOMY_FROM || (!own && !foes.length && camera.across > 6);
  const heroes = walkers.filter(({ unit }) => battle.plates.has(unit.id));
  // In a throng there is no clear ground left for a name.
  board.spared.push(...(heroes.length > MOST_NAMES ? foes : [...foes, ...heroes]).map(bodyOf));
  const spoken = pinSpeech(
    stage,
    board,
    heroes.filter((hero) => hero === own),
  );
  if (roomy)
    pinNames(
      stage,
      board,
      heroes.filter((hero) => hero !== own && !spoken.has(hero)),
    );
  return board.tags;
}

/** Returns who speaks. @param {Stage} stage @param {Board} board @param {Figure[]} heroes */
function pinSpeech({ battle, nowMs, own }, board, heroes) {
  const spoken = new Set();
  for (const cue of [...battle.cues].reverse()) {
    if ((cue.cue !== "Bubble" && cue.cue !== "Moment") || nowMs - cue.time_ms > SPEECH_MS) continue;
    // A player already sees each command's fate under the hotbar.
    if (own && cue.cue === "Bubble" && cue.tone === "plain") continue;
    const speaker = heroes.find(({ unit }) => unit.id === cue.unit);
    if (!speaker || spoken.has(speaker)) continue;
    const text = shortened(cue.text, LONGEST_SPEECH);
    const ink = cue.cue === "Bubble" ? TONES[cue.tone] : GOLD;
    if (board.pin(speaker, text, ink, SLATE, FARTHER)) spoken.add(speaker);
  }
  return spoken;
}

/** @param {Stage} stage @param {Board} board @param {Figure[]} heroes */
function pinNames({ battle, nowMs }, board, heroes) {
  const turn = heroes.length > MOST_NAMES / 2 ? Math.floor(nowMs / TURN_MS) : 0;
  const place = (/** @type {Figure} */ { unit }) => Math.sin(unit.id * (turn + 1));
  const most = heroes.length > MOST_NAMES ? NAMES_IN_A_THRONG : MOST_NAMES;
  for (const hero of heroes.sort((a, b) => place(a) - place(b)).slice(0, most)) {
    const plate = battle.plates.get(hero.unit.id);
    if (plate) board.pin(hero, shortened(plate.name, LONGEST_NAME), plate.colour, `${INK}d8`, FARTHER);
  }
}
