// Where the field is on stream, as in overlay/view/drawing/projection.py. Points are 1280 across a 16:9 frame.

import {
  FIELD,
  FOOTER_HEIGHT,
  LANE_FOOT,
  LANE_HEIGHT,
  LANE_SLANT,
  LEAST_WIDTH,
  STRIP_HEIGHT,
} from "../constants.js";
import { rounded } from "../field/shapes.js";
import { depthFor, WHOLE_FIELD } from "./lane.js";

/** @implements {View} */
export class Projection {
  scroll = 0;

  /**
   * The arena fills the frame, so scale and margins apply only to the others.
   * @param {Layout} layout @param {number} widthPx @param {number} heightPx @param {Picture} picture
   * @param {Point} span What fills the lane's width. @param {number} size Of the lane's sprites.
   */
  constructor(layout, widthPx, heightPx, picture, span = WHOLE_FIELD, size = 2) {
    let scale = Math.min(widthPx / 1280, heightPx / 720);
    let [leftPx, wide, high] = [0, widthPx, heightPx];
    const tall = layout === "lane" ? LANE_HEIGHT : STRIP_HEIGHT;
    if (layout !== "arena") {
      // A source this low is not the whole frame.
      if (layout === "strip" || widthPx >= 3 * heightPx) scale = Math.min(widthPx / 1280, heightPx / tall);
      leftPx = rounded((widthPx * picture.margin_left) / 100);
      wide -= leftPx + rounded((widthPx * picture.margin_right) / 100);
      high -= rounded((heightPx * picture.margin_bottom) / 100);
      scale = Math.min(scale * picture.scale, wide / LEAST_WIDTH[layout], high / tall);
    }
    const [width, height] = [wide / scale, high / scale];
    const bottom = height - FOOTER_HEIGHT - 4;
    const [ceiling, fieldTop, fieldBottom, slant] = {
      lane: [height - tall, height - LANE_FOOT - depthFor(size), height - LANE_FOOT, LANE_SLANT],
      strip: [height - tall, bottom - 146, bottom, 112],
      arena: [0, 214, bottom - 12, 56],
    }[layout];
    const [mirrored, reach] = [picture.keep_side === "right", (width - slant) / (span[1] - span[0])];
    this.layout = layout;
    this.isLow = layout !== "arena";
    this.pixelsPerPoint = scale;
    this.leftPx = leftPx;
    this.width = width;
    this.height = height;
    this.ceiling = ceiling;
    /** The top of the footer, which the lane does without. */
    this.floor = layout === "lane" ? height : height - FOOTER_HEIGHT;
    this.fieldTop = fieldTop;
    this.span = span;
    this.mirrored = mirrored;
    this.across = mirrored ? -reach : reach;
    this.lean = (mirrored ? slant : -slant) / FIELD.HEIGHT;
    this.down = (fieldBottom - fieldTop) / FIELD.HEIGHT;
    this.fieldLeft = this.fromTheKeep(slant - span[0] * reach, 0);
  }

  /** @param {number[]} point @returns {Point} */
  toScreen([x, y]) {
    return [this.fieldLeft + x * this.across + y * this.lean, this.fieldTop + y * this.down];
  }

  /** The left edge of a box that stands this far in from the keep's side. @param {number} inset @param {number} width */
  fromTheKeep(inset, width) {
    return this.mirrored ? this.width - inset - width : inset;
  }

  /** @param {number} inset @param {number} width */
  fromTheFarSide(inset, width) {
    return this.mirrored ? inset : this.width - inset - width;
  }
}
