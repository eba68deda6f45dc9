// Draws the tags that found a spot, as in overlay/view/nameplates/painting.py.

import { INK, PANEL, PLACEMENT, RED, SLATE, SMALL_TEXT } from "../../constants.js";
import { faded } from "../../field/colours.js";
import { box, clamp, numeral } from "../../field/shapes.js";
import { widthOf } from "../lettering.js";

/** @import { Tag } from "./tags.js" */

/** @param {Tag} tag */
function measured({ figure, shelved, across, down, width, height, scale, bubble }) {
  const [left, top] = [figure.x + across - width / 2, (shelved ? 0 : figure.head) + down - height];
  const half = (PLACEMENT.LINE_HEIGHT * scale) / 2;
  const middle = bubble?.isTitle ? top + half : top + height - half;
  // A line leads to the hero from a name that has had to move.
  const below = middle > figure.y;
  const [start, end] = below ? [figure.y + 2, middle] : [middle, figure.head - 4];
  return {
    left,
    top,
    middle,
    below,
    start,
    end,
    hasThread: end - start > 4 + 10 * scale,
    alpha: figure.alive ? 1 : 0.7,
  };
}

/** @param {Stage} stage @param {Tag} tag */
export function paintThread({ pen }, tag) {
  const { start, end, hasThread, alpha } = measured(tag);
  if (!(tag.name && hasThread)) return;
  box(pen, PANEL, tag.figure.x - 2, start, 4, end - start);
  box(pen, faded(tag.name.colour, alpha), tag.figure.x - 1, start, 2, end - start);
}

/** @param {StreamStage} stage @param {Tag} tag */
export function paintTag(stage, tag) {
  const [{ pen, art, writer }, { figure, name, bubble, scale }] = [stage, tag];
  const { left, top, middle, below, start, end, hasThread, alpha } = measured(tag);
  if (!name) {
    box(pen, INK, left, top, tag.width, tag.height);
    box(pen, RED, left + 1, top + 1, tag.width - 2, tag.height - 2);
    numeral(stage, `${figure.unit.number}`, left + tag.width / 2, top + 12 * scale, scale);
    return;
  }
  const pointing = { dye: name.colour, alpha, turn: below ? Math.PI : 0 };
  if (hasThread) art.stamp(pen, "pointer", figure.x, below ? start - 2 : end + 2, 1.5, pointing);
  // Under a wide bubble, the name slides along to stay on its thread.
  const [width, height] = [widthOf(name.text) * scale + 2, PLACEMENT.LINE_HEIGHT * scale];
  const nameLeft = clamp(figure.x - width / 2, left, left + tag.width - width);
  box(pen, PANEL, nameLeft, middle - height / 2, width, height);
  writer.write(name.text, nameLeft + 1, middle - scale, { scale, colour: name.colour, alpha });
  if (!bubble) return;
  const [wide, itsTop] = [widthOf(bubble.text) * SMALL_TEXT, bubble.isTitle ? top + height : top];
  box(
    pen,
    bubble.isTitle ? PANEL : SLATE,
    left + (tag.width - wide) / 2 - 3,
    itsTop,
    wide + 6,
    PLACEMENT.BUBBLE_HEIGHT,
  );
  writer.write(bubble.text, left + (tag.width - wide) / 2, itsTop + 7, {
    scale: SMALL_TEXT,
    colour: bubble.colour,
  });
}
