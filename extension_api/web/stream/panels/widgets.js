// Draws a line of the HUD's widgets, from left to right, as in overlay/view/panels/widgets.py.

import { COLOURS, INK, SLATE, SMALL_TEXT, TONES, WOOD } from "../../constants.js";
import { bar, box } from "../../field/shapes.js";
import { shortened, widthOf } from "../lettering.js";

const [GAP, GAP_AFTER_ICON, METER_HEIGHT] = [8, 2, 16];

/** A panel's frame, which claims its room. @param {StreamStage} stage @param {number[]} area @returns {Painting} */
export function frame({ pen, room }, area) {
  const [left, top, width, height] = room.take(...area);
  return () => {
    box(pen, INK, left, top, width, height);
    box(pen, WOOD, left + 1, top + 1, width - 2, height - 2);
    box(pen, INK, left + 3, top + 3, width - 6, height - 6);
  };
}

export class Line {
  #stage;
  #widgets;
  #scale;
  #step;

  /**
   * A text's width is rounded up to `step`, so that a panel does not twitch with every digit.
   * @param {StreamStage} stage @param {Widget[]} widgets
   */
  constructor(stage, widgets, scale = 1, step = 1) {
    this.#stage = stage;
    this.#widgets = widgets.map((widget) => stilled(widget, stage.nowMs));
    this.#scale = scale;
    this.#step = step;
    const spans = this.#widgets.map(
      (widget, place) => this.#widthOf(widget) + (place + 1 < widgets.length ? this.#gapAfter(widget) : 0),
    );
    this.width = spans.reduce((sum, span) => sum + span, 0);
  }

  /** Text that would pass `right` is shortened. @param {number} start @param {number} middle */
  draw(start, middle, right = Number.POSITIVE_INFINITY) {
    const { pen, art, writer } = this.#stage;
    let left = start;
    for (const widget of this.#widgets) {
      if (left > right - GAP) break;
      const [width, scale] = [this.#widthOf(widget), this.#textScale(widget)];
      if (widget.is === "text") {
        const colour = /^#[0-9a-f]{6}$/i.test(widget.colour ?? "")
          ? widget.colour
          : TONES[widget.tone ?? "plain"];
        writer.write(shortened(widget.text, (right - left) / scale), left, middle, { scale, colour });
      } else if (widget.is === "icon") {
        const [cell, flip] = [art.cell(widget.cell), widget.mirrored ? -1 : 1];
        const fitting = width / Math.max(cell.width, cell.height, 1);
        // Small pictures grow by whole steps, which keeps them crisp.
        const zoom = fitting >= 2 ? Math.floor(fitting) : fitting;
        const [across, down] = [
          (cell.anchorX - cell.width / 2) * zoom,
          (cell.anchorY - cell.height / 2) * zoom,
        ];
        art.stamp(pen, widget.cell, left + width / 2 + across * flip, middle + down, zoom, { flip });
      } else if (widget.is === "meter") {
        const [height, rest] = [METER_HEIGHT * this.#scale, COLOURS[widget.rest ?? ""] ?? SLATE];
        bar(pen, COLOURS[widget.fill], [left, middle - height / 2, width, height], widget.share, rest);
        writer.write(shortened(widget.text, width / scale), left + width / 2, middle, { scale, align: 0.5 });
      }
      left += width + this.#gapAfter(widget);
    }
  }

  /** @param {Widget} widget */
  #gapAfter = (widget) => (widget.is === "icon" ? GAP_AFTER_ICON : GAP) * this.#scale;

  /** Never smaller than small, which is the least that can be read on stream. @param {Widget} widget */
  #textScale = (widget) =>
    "small" in widget && widget.small ? Math.min(this.#scale, SMALL_TEXT) : this.#scale;

  /** A kind that is newer than this page has none. @param {Widget} widget */
  #widthOf(widget) {
    if (widget.is === "text")
      return Math.ceil((widthOf(widget.text) * this.#textScale(widget)) / this.#step) * this.#step;
    return (widget.is === "icon" ? widget.size : widget.is === "meter" ? widget.width : 0) * this.#scale;
  }
}

/** As it reads at this moment. @param {Widget} widget @param {number} nowMs @returns {Widget} */
function stilled(widget, nowMs) {
  if (widget.is !== "countdown") return widget;
  const seconds = Math.max(0, Math.ceil((widget.ends_ms - nowMs) / 1000));
  return { is: "text", text: `${widget.before ?? ""}${seconds}${widget.after ?? ""}`, tone: widget.tone };
}
