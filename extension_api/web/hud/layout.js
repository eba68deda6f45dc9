// Where each part of the HUD goes on stream, as in overlay/view/panels/layout.py.

import {
  ARENA_CARD_TOP,
  CARD_ROW_HEIGHT,
  CARD_SCALE,
  CARD_WIDTH,
  FOOTER_HEIGHT,
  HINT_MS,
  MOST_CARD_ROWS,
  PANEL_HEIGHT,
  SMALL_TEXT,
} from "../constants.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/parts.js";
import { drawWidgets } from "./widgets.js";

/** @import { Art } from "../field/art.js" */
/** @import { Camera } from "../field/camera.js" */
/** @import { Game } from "../game.js" */

// A hint of more characters than this would reach the last zone's name.
const LONG_HINT = 48;
const SIGN_STEP = 28;
const SIGN_HALF_WIDTH = 150;

/** @param {Game} game @param {Art} art @param {Camera} camera @param {"strip" | "arena"} layout @param {boolean} bannered */
export function streamHud({ hud, battle, guide }, art, camera, layout, bannered) {
  /** @param {Widget[]} widgets @param {number} [scale] */
  const draw = (widgets, scale) => drawWidgets(art, battle.nowMs, widgets, scale);

  function top() {
    const style = { height: `${PANEL_HEIGHT}px` };
    /** @param {HudPanel[]} panels */
    const row = (panels) =>
      h(
        "div",
        {},
        panels.map((panel) => h("div.panel.widgets", { style }, draw(panel.widgets))),
      );
    if (layout === "arena") return h("div.top", {}, row([hud.status, ...hud.panels]), row(hud.threats));
    // A banner takes the rest of the row.
    const others = bannered ? [] : [...hud.panels, ...hud.threats].filter((panel) => !panel.optional);
    return h("div.top", {}, row([hud.status, ...others]));
  }

  function card() {
    if (!hud.card) return null;
    const scale = CARD_SCALE[layout];
    const rows = [hud.card.title, ...hud.card.rows.slice(0, MOST_CARD_ROWS[layout])].map((row) =>
      h(
        "div.row",
        { "data-lit": row.lit, style: { height: `${CARD_ROW_HEIGHT * scale}px` } },
        h("div.widgets", {}, draw(row.left, scale)),
        h("div.widgets", {}, draw(row.right, scale)),
      ),
    );
    const place = layout === "strip" ? { bottom: `${FOOTER_HEIGHT + 4}px` } : { top: `${ARENA_CARD_TOP}px` };
    return h("div.card.panel", { key: layout, style: { width: `${CARD_WIDTH * scale}px`, ...place } }, rows);
  }

  function signs() {
    /** @type {Point[]} */
    const placed = [];
    return hud.signs.map(({ at, widgets }) => {
      const [x, lowest] = camera.toScreen(at);
      let y = Math.min(lowest + 2, camera.height - FOOTER_HEIGHT - SIGN_STEP);
      const covers = (/** @type {Point} */ other) =>
        Math.abs(other[0] - x) < 2 * SIGN_HALF_WIDTH && Math.abs(other[1] - y) < SIGN_STEP;
      while (placed.some(covers)) y -= SIGN_STEP;
      placed.push([x, y]);
      return h("div.sign.widgets", { style: { "--x": `${x}px`, top: `${y}px` } }, draw(widgets));
    });
  }

  function footer() {
    const zones = Object.entries(guide?.zones ?? {}).map(([zone, at]) => {
      const style = { left: `${camera.toScreen(at)[0]}px` };
      return h("span.zone", { "data-tone": "title", style }, icon(art, "pennant", 18), zone);
    });
    const hint = hud.hints[Math.floor(performance.now() / HINT_MS) % hud.hints.length] ?? [];
    const length = hint.reduce((sum, widget) => sum + ("text" in widget ? widget.text.length : 0), 0);
    return h(
      "div.footer",
      { style: { height: `${FOOTER_HEIGHT + 2}px` } },
      h("div.legend.widgets", {}, draw(hud.legend)),
      zones,
      h("div.hint.widgets", {}, draw(hint, length > LONG_HINT ? SMALL_TEXT : 1)),
    );
  }

  return [top(), h("div", {}, signs()), footer(), h("div", {}, card())];
}
