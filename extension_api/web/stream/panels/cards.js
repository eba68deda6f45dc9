// The card, and the arena's leaderboard and message, as in overlay/view/panels/cards.py.

import {
  ARENA_CARD_TOP,
  BOARD_BOX,
  BOARD_SCALE,
  CARD_ROW_HEIGHT,
  CARD_SCALE,
  CARD_WIDTH,
  MESSAGE_BOX,
  MOST_CARD_ROWS,
  SLATE,
} from "../../constants.js";
import { box } from "../../field/shapes.js";
import { widthOf, wrapped } from "../lettering.js";
import { frame, Line } from "./widgets.js";

const EDGE = 6;

/** A titled list at the field's far end. @param {StreamStage} stage @param {HudCard} shown @returns {Painting[]} */
export function card(stage, shown) {
  const { camera, room } = stage;
  const [scale, rows] = [
    CARD_SCALE[camera.layout],
    [shown.title, ...shown.rows.slice(0, MOST_CARD_ROWS[camera.layout])],
  ];
  const width = Math.min((shown.width ?? CARD_WIDTH) * scale, camera.width - 12);
  const height = rows.length * CARD_ROW_HEIGHT * scale + 2 * EDGE;
  const [left, top] =
    camera.layout === "lane"
      ? [camera.fromTheKeep(6, width), camera.ceiling + 2]
      : [camera.fromTheFarSide(6, width), camera.isLow ? camera.floor - height - 4 : ARENA_CARD_TOP];
  return room.isFree(left, top, width, height) ? rowsIn(stage, [left, top, width, height], rows, scale) : [];
}

/** @param {StreamStage} stage @param {HudCard} shown */
export function board(stage, shown) {
  const [[inset, top, width], rows] = [BOARD_BOX, [shown.title, ...shown.rows]];
  const height = rows.length * CARD_ROW_HEIGHT * BOARD_SCALE + 2 * EDGE;
  return rowsIn(stage, [stage.camera.fromTheKeep(inset, width), top, width, height], rows, BOARD_SCALE);
}

/** The streamer's own words, as large as fit beside the leaderboard. @param {StreamStage} stage @param {string} text @returns {Painting[]} */
export function message(stage, text) {
  const [inset, top, most] = MESSAGE_BOX;
  const linesAt = (/** @type {number} */ scale) => wrapped(text, (most - 24) / scale);
  const scale = linesAt(2).length <= 1 ? 2 : linesAt(1.5).length <= 2 ? 1.5 : 1;
  const [lines, step] = [linesAt(scale).slice(0, 4), 20 * scale];
  const width = Math.max(...lines.map(widthOf)) * scale + 24;
  const left = stage.camera.fromTheKeep(inset + (most - width) / 2, width);
  return [
    frame(stage, [left, top, width, lines.length * step + 14]),
    ...lines.map(
      (line, place) => () =>
        stage.writer.write(line, left + width / 2, top + 6 + (place + 0.5) * step, { scale, align: 0.5 }),
    ),
  ];
}

/** @param {StreamStage} stage @param {number[]} area @param {HudCard["rows"]} rows @param {number} scale @returns {Painting[]} */
function rowsIn(stage, area, rows, scale) {
  const [[left, first, width], step] = [area, CARD_ROW_HEIGHT * scale];
  const paintings = rows.map((row, place) => () => {
    const [top, end] = [first + EDGE + place * step, new Line(stage, row.right, scale)];
    const [right, middle] = [left + width - EDGE - 2 - end.width, top + step / 2 - 1];
    if (row.lit) box(stage.pen, SLATE, left + 4, top, width - 8, step);
    new Line(stage, row.left, scale).draw(left + EDGE + 2, middle, right - 4);
    end.draw(right, middle);
  });
  return [frame(stage, area), ...paintings];
}
