// Draws the HUD's widgets. What they say is worked out in overlay/hud.

import { SMALL_TEXT } from "../constants.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/parts.js";

/** @import { Art } from "../field/art.js" */

/** @param {Art} art @param {number} nowMs @param {Widget[]} widgets @param {number} scale */
export const drawWidgets = (art, nowMs, widgets, scale = 1) =>
  widgets.map((widget) => drawWidget(art, nowMs, widget, scale));

/** A kind that is newer than this page is left out. @param {Art} art @param {number} nowMs @param {Widget} widget @param {number} scale */
function drawWidget(art, nowMs, widget, scale) {
  const small = "small" in widget && widget.small;
  const sized = { "font-size": `${small ? Math.min(scale, SMALL_TEXT) : scale}em` };
  switch (widget.is) {
    case "text": {
      const style = { ...sized, color: widget.colour ?? "" };
      return h("span.text", { "data-tone": widget.tone, style }, widget.text);
    }
    case "countdown": {
      const seconds = Math.max(0, Math.ceil((widget.ends_ms - nowMs) / 1000));
      const props = { "data-tone": widget.tone, style: { ...sized, color: "" } };
      return h("span.text", props, `${widget.before ?? ""}${seconds}${widget.after ?? ""}`);
    }
    case "icon": {
      const picture = icon(art, widget.cell, Math.round(widget.size * scale));
      return h("span.picture", { "data-mirrored": widget.mirrored }, picture);
    }
    case "meter": {
      const style = {
        ...sized,
        "--width": `${widget.width * scale}px`,
        "--share": `${widget.share * 100}%`,
        "--fill": `var(--${widget.fill})`,
      };
      const value = Math.round(widget.share * 100);
      const props = { role: "meter", "aria-label": widget.label, "aria-valuenow": value, style };
      return h("span.gauge", props, widget.text);
    }
  }
}
