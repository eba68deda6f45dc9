// The cells and zones that chat can name, as in overlay/view/field/ground.py.

import { BLUE, BONE, COLUMNS, FIELD, GOLD, INK, PANEL, RED, ROWS, SMALL_TEXT, WHITE } from "../constants.js";
import { faded } from "../field/colours.js";
import { box, flat } from "../field/shapes.js";
import { Writer, widthOf } from "./lettering.js";

/** @import { Easel } from "./terrain.js" */

const [WIDE, TALL] = [FIELD.WIDTH / COLUMNS.length, FIELD.HEIGHT / ROWS];

/** @param {Easel} easel @param {boolean} onGround */
export function paintGrid({ pen, camera }, onGround) {
  const [thin, thinRow] = [1 / Math.abs(camera.across), 1 / camera.down];
  /** @param {string} colour @param {[number, number, number, number]} area */
  const fill = (colour, ...area) => {
    pen.fillStyle = colour;
    pen.fillRect(...area);
  };
  const [shade, lines] = !onGround ? [0.3, 0.7] : camera.isLow ? [0.12, 0.14] : [0.07, 0.12];
  flat(pen, camera, [0, 0], () => {
    if (camera.layout === "lane") {
      // Pale with a dark edge, to show on any footage.
      for (let x = WIDE; x < FIELD.WIDTH; x += WIDE) {
        fill(faded(INK, 0.6), x - 3 * thin, 0, 6 * thin, FIELD.HEIGHT);
        fill(BONE, x - thin, 0, 2 * thin, FIELD.HEIGHT);
      }
      return;
    }
    for (let column = 0; column < COLUMNS.length; column++) {
      for (let row = 1 - (column % 2); row < ROWS; row += 2)
        fill(faded(INK, shade), column * WIDE, row * TALL, WIDE, TALL);
    }
    for (let column = 0; column <= COLUMNS.length; column++)
      fill(faded(BONE, lines), column * WIDE, 0, thin, FIELD.HEIGHT);
    for (let row = 0; row <= ROWS; row++) fill(faded(BONE, lines), 0, row * TALL, FIELD.WIDTH, thinRow);
  });
}

/** @param {Easel} easel */
export function paintPennants({ pen, art, camera }) {
  for (const [x, y] of Object.values(FIELD.ZONES).map((at) => camera.toScreen(at)))
    art.stamp(pen, "pennant", x + 5, y + 8, 2);
}

/** Each cell's letter and digit, in the middle of the cell. @param {Easel} easel @param {number} firstRow @param {number} alpha */
export function paintCellNames({ pen, camera }, firstRow, alpha) {
  const writer = new Writer(pen);
  for (let row = firstRow; row < ROWS; row++) {
    for (const [column, letter] of [...COLUMNS].entries()) {
      const [x, y] = camera.toScreen([(column + 0.5) * WIDE, (row + 0.5) * TALL]);
      writer.write(letter, x + 1, y - 1, { colour: BONE, alpha, align: 1 });
      writer.write(`${row + 1}`, x, y - 1, { colour: BONE, alpha });
    }
  }
}

/** The lane is too shallow to name each cell. Columns and zones go along its edge, and rows at its end. @param {Easel} easel */
export function paintRuler({ pen, camera }) {
  const names = new Map([...COLUMNS].map((letter, column) => [(column + 0.5) * WIDE, [letter]]));
  for (const [zone, [x]] of Object.entries(FIELD.ZONES)) {
    const column = [...names.keys()].find((middle) => Math.abs(middle - x) < WIDE / 3) ?? x;
    names.set(column, [...(names.get(column) ?? []), zone]);
  }
  const [writer, middle, scale] = [new Writer(pen), camera.height - 8, SMALL_TEXT];
  for (const [x, words] of names) {
    const width = words.reduce((sum, word) => sum + widthOf(word) * scale + 3, 3);
    let left = camera.toScreen([x, FIELD.HEIGHT])[0] - width / 2;
    box(pen, PANEL, left, middle - 7, width, 15);
    for (const word of words) {
      writer.write(word, left + 3, middle, { scale, colour: word in FIELD.ZONES ? GOLD : WHITE });
      left += widthOf(word) * scale + 3;
    }
  }
  for (let row = 0; row < ROWS; row++) {
    const [x, y] = camera.toScreen([camera.span[1], (row + 0.25) * TALL]);
    writer.write(`${row + 1}`, x, y - 3, { scale, align: 0.5 });
  }
}

/** A band along the bottom, blue behind the front line and red beyond it, and a flag where they meet. @param {Easel} easel @param {number} x */
export function paintFrontLine({ pen, camera }, x) {
  const [{ floor, width }, [at]] = [camera, camera.toScreen([x, FIELD.HEIGHT / 2])];
  const [[left, right], top] = [camera.mirrored ? [RED, BLUE] : [BLUE, RED], camera.toScreen([x, 0])[1] - 34];
  box(pen, INK, 0, floor - 7, width, 7);
  box(pen, left, 0, floor - 5, at, 5);
  box(pen, right, at, floor - 5, width - at, 5);
  box(pen, INK, at - 3, top, 6, floor - top);
  box(pen, WHITE, at - 1, top, 2, floor - top);
  box(pen, INK, at - 18, top - 2, 36, 14);
  box(pen, left, at - 16, top, 16, 10);
  box(pen, right, at, top, 16, 10);
}
