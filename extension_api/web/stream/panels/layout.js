// Where each part of the HUD goes on stream, as in overlay/view/panels: layout.py and hud_painter.py.
// Each part claims its room at once, and is painted later, over the fight.

import {
  FIELD,
  FOOTER_HEIGHT,
  GOLD,
  HINT_MS,
  INK,
  PANEL_HEIGHT,
  RED,
  SMALL_TEXT,
  WHITE,
  WOOD,
} from "../../constants.js";
import { box, clamp } from "../../field/shapes.js";
import { liveryOf } from "../../field/walkers.js";
import { widthOf } from "../lettering.js";
import { board, card, message } from "./cards.js";
import { frame, Line } from "./widgets.js";

const [MARGIN, GAP, PADDING] = [6, 4, 8];

/** @param {StreamStage} stage @param {Hud} hud @param {Picture} picture @param {number} clockS @returns {{panels: Painting[], card: Painting[]}} */
export function layOutHud(stage, hud, picture, clockS) {
  const { layout } = stage.camera;
  const allSigns = () => hud.signs.map(({ at, widgets, is_a_name }) => sign(stage, at, widgets, is_a_name));
  if (layout === "lane") {
    const inLane = hud.card?.in_lane ? card(stage, hud.card) : [];
    // An overlay from before the lane has no news.
    const news = inLane.length ? [] : (hud.news ?? [hud.status, ...hud.threats]);
    return { panels: [...lineUp(stage, news, 2), ...allSigns()], card: inLane };
  }
  const [itsCard, words] = [hud.card ? card(stage, hud.card) : [], picture.message.trim()];
  const top =
    layout === "strip"
      ? lineUp(
          stage,
          [hud.status, ...hud.panels, ...hud.threats].filter(({ optional }) => !optional),
          2,
        )
      : [
          ...lineUp(stage, [hud.status, ...hud.panels], 8),
          ...lineUp(stage, hud.threats, 8 + PANEL_HEIGHT + GAP),
          ...(hud.board ? board(stage, hud.board) : []),
          ...(words ? message(stage, words) : []),
        ];
  const hint = hud.hints[Math.floor((clockS * 1000) / HINT_MS) % hud.hints.length] ?? [];
  return { panels: [...top, ...allSigns(), () => paintFooter(stage, hud.legend, hint)], card: itsCard };
}

/** On the bottom edge, where the keep would stand. @param {StreamStage} stage @param {HudPanel} shown */
export function inTheCorner(stage, { widgets }) {
  const [{ camera }, line] = [stage, new Line(stage, widgets, 1, 10)];
  const left = camera.fromTheKeep(MARGIN, line.width + 2 * PADDING);
  return widgets.length ? panel(stage, line, left, camera.floor - PANEL_HEIGHT - MARGIN) : [];
}

/** From the keep's side, `below` the top. One with no room is left out. @param {StreamStage} stage @param {HudPanel[]} panels @param {number} below */
function lineUp(stage, panels, below) {
  const { camera, room } = stage;
  let inset = MARGIN;
  return panels.flatMap(({ widgets }) => {
    const line = new Line(stage, widgets, 1, 10);
    const width = line.width + 2 * PADDING;
    const [left, top] = [camera.fromTheKeep(inset, width), camera.ceiling + below];
    if (!widgets.length || inset + width > camera.width || !room.isFree(left, top, width, PANEL_HEIGHT))
      return [];
    inset += width + GAP;
    return panel(stage, line, left, top);
  });
}

/** @param {StreamStage} stage @param {Line} line @param {number} left @param {number} top @returns {Painting[]} */
const panel = (stage, line, left, top) => [
  frame(stage, [left, top, line.width + 2 * PADDING, PANEL_HEIGHT]),
  () => line.draw(left + PADDING, top + PANEL_HEIGHT / 2),
];

/** @param {StreamStage} stage @param {Point} at @param {Widget[]} widgets @returns {Painting} @param {boolean} [isAName] */
function sign(stage, at, widgets, isAName) {
  const [{ pen, camera, room }, line] = [stage, new Line(stage, widgets)];
  const [width, [x, y]] = [line.width + 10, camera.toScreen(at)];
  const left = clamp(x - width / 2, 2, camera.width - width - 2);
  // In the lane it goes along the top, since anywhere lower is on the fighters.
  const tops =
    camera.layout === "lane"
      ? [0, 1].map((tried) => camera.ceiling + 5 + 29 * tried)
      : [0, 1, 2, 3].map((tried) => Math.min(y + 4, camera.floor - 26) - 28 * tried);
  const top = tops.find((each) => room.isFree(left, each, width, 22)) ?? tops[0];
  room.take(left - 2, top - 2, width + 4, 26);
  return () => {
    box(pen, INK, left - 2, top - 2, width + 4, 26);
    if (!isAName) box(pen, RED, left, top, width, 22);
    line.draw(left + 5, top + 10);
  };
}

/** The bar along the bottom: the legend, each zone's name below its pennant, and a hint. @param {StreamStage} stage @param {Widget[]} legend @param {Widget[]} hint */
function paintFooter(stage, legend, hint) {
  const { pen, art, camera, writer } = stage;
  const [{ floor, width }, scale] = [camera, camera.width > 1050 ? 1 : SMALL_TEXT];
  box(pen, INK, 0, floor, width, FOOTER_HEIGHT + 1);
  box(pen, WOOD, 0, floor - 2, width, 2);
  for (const [zone, at] of Object.entries(FIELD.ZONES)) {
    const [x] = camera.toScreen(at);
    art.stamp(pen, "pennant", x - (widthOf(zone) * scale) / 2 - 4, floor + 18, 2);
    writer.write(zone, x + 6, floor + 10, { scale, colour: GOLD, align: 0.5 });
  }
  const [first, longest] = [new Line(stage, legend), width * 0.125 - PADDING];
  const left = camera.fromTheKeep(PADDING, Math.min(first.width, longest));
  first.draw(left, floor + 10, left + longest);

  const widgets = stage.isThrong ? hint.flatMap((widget) => inLiveries(stage, widget)) : hint;
  const [most, wanted] = [width * 0.385, new Line(stage, widgets).width];
  const last = new Line(stage, widgets, wanted < most ? 1 : Math.min(SMALL_TEXT, most / wanted));
  last.draw(camera.fromTheFarSide(PADDING, last.width), floor + 10);
}

/** A list of classes is the key to the colours that they wear in a throng. @param {Stage} stage @param {Widget} widget @returns {Widget[]} */
function inLiveries({ art, battle }, widget) {
  if (widget.is !== "text" || (widget.tone ?? "plain") !== "plain") return [widget];
  const classes = (battle.cast?.looks ?? []).filter(({ role }) => role === "hero");
  const liveries = new Map(classes.map((look) => [look.name.toLowerCase(), liveryOf(art, look)]));
  const words = widget.text.trim().split(/\s+/);
  if (!words.some((word) => liveries.has(word))) return [widget];
  return words.map((text) => ({ is: "text", text, colour: liveries.get(text) ?? WHITE }));
}
