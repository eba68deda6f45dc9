// Health bars, names, monsters' numbers and speech, kept from covering each other.

import { isFoe, Pose } from "../battle.js";
import { clamp } from "./camera.js";
import { BLOOD, GOLD, GREEN, INK, RED, TONES, WHITE } from "./colours.js";
import { bar, box, useFont } from "./shapes.js";

const HEIGHT = 16;
const MOST_NAMES = 60;
const MOST_NUMBERS = 60;
const LONGEST_NAME = 16;
const LONGEST_SPEECH = 40;
const SPEECH_MS = 2400;
// With more heroes than there is room to name, they take turns.
const TURN_MS = 4000;

/** @typedef {{left: number, top: number, width: number, figure: Figure}} Tag */

/** @param {string} text @param {number} most */
const shortened = (text, most) =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;

/** Returns where the tags went, since a tap on one counts for its unit. @param {Stage} stage @returns {Tag[]} */
export function paintTags(stage) {
  const { pen, art, battle, camera, figures, own, nowMs, size } = stage;
  const walkers = figures.filter(({ unit, x }) => unit.look.role !== "building" && x > 0 && x < camera.width);
  for (const { unit, x, head, halfWidth } of walkers) {
    if (unit.pose === Pose.DEAD || unit.health === 1) continue;
    bar(pen, unit.number ? RED : GREEN, x, head - 4, Math.round(halfWidth * 1.5), unit.health);
  }

  /** @type {Tag[]} */
  const tags = [];
  useFont(pen, 15);
  /** Tries each row in turn, counted upwards from the head. @param {Figure} figure @param {string} text @param {string} ink @param {string} paper @param {number[]} rows */
  const pin = (figure, text, ink, paper, rows) => {
    const width = 2 * Math.ceil(pen.measureText(text).width / 2) + 4;
    const left = Math.round(clamp(figure.x - width / 2, 0, camera.width - width));
    for (const row of rows) {
      const wanted = row < 0 ? figure.y + 2 : figure.head - 6 - HEIGHT - row * (HEIGHT + 1);
      const top = Math.round(clamp(wanted, camera.ceiling, camera.height - HEIGHT));
      const overlaps = (/** @type {Tag} */ tag) =>
        Math.abs(tag.top - top) < HEIGHT && tag.left < left + width && left < tag.left + tag.width;
      if (tags.some(overlaps)) continue;
      tags.push({ left, top, width, figure });
      box(pen, paper, left, top, width, HEIGHT);
      pen.fillStyle = ink;
      pen.fillText(text, left + width / 2 + 1, top + 13);
      return;
    }
  };

  if (own) {
    pin(own, "YOU", INK, GOLD, [0.5]);
    art.stamp(pen, "pointer", own.x, own.head - 6, 2, { dye: GOLD });
  }
  const isTarget = (/** @type {Figure} */ { unit }) => unit.number === own?.unit.target;
  const rank = (/** @type {Figure} */ f) => (isTarget(f) ? -2 : f.unit.look.role === "boss" ? -1 : f.unit.id);
  const foes = walkers.filter(({ unit }) => isFoe(unit)).sort((a, b) => rank(a) - rank(b));
  for (const foe of foes.slice(0, MOST_NUMBERS)) {
    pin(foe, `${foe.unit.number}`, isTarget(foe) ? BLOOD : WHITE, isTarget(foe) ? WHITE : BLOOD, [0, -1]);
  }

  // A player's small view is for aiming, so there the others go unnamed and unheard.
  const roomy = !own || camera.width > 600;
  const heroes = walkers.filter(({ unit }) => battle.plates.has(unit.id) && size >= 1);
  const spoken = new Set();
  for (const cue of [...battle.cues].reverse()) {
    if ((cue.cue !== "Bubble" && cue.cue !== "Moment") || nowMs - cue.time_ms > SPEECH_MS) continue;
    const speaker = heroes.find(({ unit }) => unit.id === cue.unit);
    if (!speaker || spoken.has(speaker) || !(roomy || speaker === own)) continue;
    spoken.add(speaker);
    const name = shortened(battle.plates.get(cue.unit)?.name ?? "", LONGEST_NAME);
    const words = shortened(cue.text, LONGEST_SPEECH);
    const text = speaker === own || cue.text.includes(name) ? words : `${name}: ${words}`;
    pin(speaker, text, cue.cue === "Bubble" ? TONES[cue.tone] : GOLD, "#3a3652", [0, 1, 1.6, 2, 3]);
  }
  if (!roomy || camera.across < 6) return tags;
  const turn = heroes.length > 20 ? Math.floor(nowMs / TURN_MS) : 0;
  const place = (/** @type {Figure} */ { unit }) => Math.sin(unit.id * (turn + 1));
  const unnamed = heroes
    .filter((hero) => hero !== own && !spoken.has(hero))
    .sort((a, b) => place(a) - place(b));
  for (const hero of unnamed.slice(0, MOST_NAMES)) {
    const plate = battle.plates.get(hero.unit.id);
    if (plate) pin(hero, shortened(plate.name, LONGEST_NAME), plate.colour, `${INK}d8`, [0, -1, 1, 2]);
  }
  return tags;
}

/** @param {Tag} tag @param {Point} point */
export const tagHolds = ({ left, top, width }, [x, y]) =>
  x >= left && x <= left + width && y >= top && y <= top + HEIGHT;
