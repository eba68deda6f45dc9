// What goes under and over a walker: its shadow, its marks and its health.

import { GOLD, ICE, INK, LIME, Mark, RED } from "../constants.js";
import { bar, rounded } from "./shapes.js";

/** Each mark, its icon, and which side of the head that goes. @type {[number, string, number][]} */
const ICONS = [
  [Mark.TAUNTED, "anger", -1],
  [Mark.SIEGE | Mark.HOLDING, "anchor", 1],
  [Mark.RETREATING, "white_flag", 1],
];

/** @param {Stage} stage @param {Figure} figure */
export function paintShadow({ pen, art, isThrong }, { unit, x, y, alive, lift, halfWidth }) {
  // A throng stands on its own shadows.
  if (!alive || (isThrong && !lift && unit.look.role !== "boss")) return;
  art.stamp(pen, "shadow", x, y, halfWidth / 6, { tall: halfWidth / 18, dye: INK, alpha: 0.38 });
}

/** @param {Stage} stage @param {Figure} figure */
export function paintMarks({ pen, art, size, nowMs }, { unit: { id, marks }, x, y, lift, head, alive }) {
  if (!alive || !marks) return;
  const [feet, height, beat] = [y - lift, y - lift - head, (nowMs / 700 + id * 0.37) % 1];
  if (marks & Mark.SHIELDED)
    art.stamp(pen, "bubble", x, feet - height / 2, height / 18, { dye: ICE, alpha: 0.6 });
  if (marks & Mark.BURNING) {
    art.stamp(pen, "blaze", x - 3 * size, feet - 2 * size, size * 0.8, {
      flip: (beat * 4) % 1 < 0.5 ? 1 : -1,
    });
  }
  if (marks & Mark.BUFFED) {
    art.stamp(pen, "chevron", x - 7 * size, feet - height * (0.2 + 0.6 * beat), size * 0.7, { dye: GOLD });
  }
  for (const [mark, icon, side] of ICONS) {
    if (marks & mark) art.stamp(pen, icon, x + 8 * side * size, head + 6 * size, size * 0.8);
  }
}

/** @param {Stage} stage @param {Figure} figure */
export function paintHealth(
  { pen, size, own },
  { unit: { health }, x, head, scale, alive, hostile, spotlit },
) {
  // On stream only the badly hurt of a crowd have one. A player picks targets by them.
  const shownBelow = size >= 2 || own ? 1 : size > 1.25 ? 0.6 : 0.3;
  if (!alive || (health >= shownBelow && !spotlit)) return;
  const [width, height] = [rounded(scale * 9), size >= 2.5 ? 3 : 2];
  const colour = hostile ? RED : health < 0.35 ? GOLD : LIME;
  bar(pen, colour, [x - width / 2, head - height - 1, width, height], health);
}
