// What the game says over a hero's name, as in overlay/view/nameplates/tags.py.

import { CELEBRATIONS, GOLD, NAME_READ_MS, TAGS, TONES } from "../../constants.js";
import { rarityColour } from "../../field/celebrations.js";

/** What ranks lower gives way. @typedef {{text: string, colour: string, sinceMs: number, untilMs: number, rank: number}} Words */

/** @type {Counts} */
const LASTS_MS = CELEBRATIONS.LASTS_MS;
/** @type {Counts} */
const RANKS = { deposit: 0, spotlight: 2 };

/** @param {CueOf<"Bubble" | "Moment">} cue @param {Stage} stage @returns {Words} */
function wordsOf(cue, { art, battle }) {
  const sinceMs = cue.time_ms;
  if (cue.cue === "Bubble")
    return { text: cue.text, colour: TONES[cue.tone], sinceMs, untilMs: sinceMs + TAGS.BUBBLE_MS, rank: 1 };
  const plate = battle.plates.get(cue.unit);
  // The name is on the plate already.
  const text =
    cue.text === plate?.name ? [plate.title, `level ${plate.level}`].filter(Boolean).join(", ") : cue.text;
  const colour = cue.kind === "loot" ? rarityColour(art, cue.tier) : GOLD;
  return { text, colour, sinceMs, untilMs: sinceMs + LASTS_MS[cue.kind] + 600, rank: RANKS[cue.kind] ?? 1 };
}

/** By hero. @param {Map<number, Words>} before @param {Cue[]} cues @param {StreamStage} stage */
export function bubblesAfter(before, cues, stage) {
  const [{ nowMs }, most] = [stage, TAGS.MOST_BUBBLES[stage.camera.layout]];
  // The far bound drops what was left when the battle's clock started again.
  const bubbles = new Map(
    [...before].filter(([, { untilMs }]) => untilMs > nowMs && untilMs - nowMs < 10000),
  );
  let said = cues.filter((cue) => cue.cue === "Bubble" || cue.cue === "Moment");
  if (stage.isThrong) {
    const reading = [...bubbles.values()].filter(({ sinceMs }) => nowMs - sinceMs < NAME_READ_MS).length;
    const spotlights = said.filter((cue) => cue.cue === "Moment" && cue.kind === "spotlight");
    said = [...said.reverse().slice(0, Math.max(most - reading, 0)), ...spotlights];
  }
  for (const cue of said) {
    const words = wordsOf(cue, stage);
    if (!(words.text && words.untilMs > nowMs) || words.rank < (bubbles.get(cue.unit)?.rank ?? 0)) continue;
    bubbles.delete(cue.unit);
    bubbles.set(cue.unit, words);
  }
  return new Map([...bubbles].sort((a, b) => a[1].rank - b[1].rank).slice(-most));
}
