// Taps on the field become orders, and a drag looks around.

import { isFoe } from "../battle.js";
import { overlap } from "./tags.js";

/** @import { Game } from "../game.js" */
/** @import { FieldView } from "./view.js" */

const DRAG_FROM = 10;
// Half of a 44 px target, however small the monster is drawn.
const REACH = 22;

/** @param {FieldView} view @param {Game} game */
export function takePointer(view, game) {
  const { canvas } = view;
  /** @type {{x: number, dragging: boolean, foe: Unit | undefined} | null} */
  let press = null;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    // Chosen now, since the monster walks on while the finger lifts.
    press = { x: event.clientX, dragging: false, foe: foeAt(view, [event.offsetX, event.offsetY]) };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    canvas.style.cursor = foeAt(view, [event.offsetX, event.offsetY]) ? "crosshair" : "";
    if (!press || !event.isPrimary) return;
    press.dragging ||= Math.abs(event.clientX - press.x) > DRAG_FROM;
    if (!press.dragging) return;
    view.lookAway(press.x - event.clientX);
    press.x = event.clientX;
  });
  canvas.addEventListener("pointercancel", () => {
    press = null;
  });
  canvas.addEventListener("pointerup", (event) => {
    if (!event.isPrimary) return;
    if (press && !press.dragging && game.fighter)
      order(view, game, press.foe, [event.offsetX, event.offsetY]);
    press = null;
  });
}

/** @param {FieldView} view @param {Point} point */
function foeAt(view, point) {
  const spot = { left: point[0], top: point[1], width: 1, height: 1 };
  const tagged = view.tags.find((tag) => isFoe(tag.figure.unit) && overlap(tag, spot));
  if (tagged) return tagged.figure.unit;
  const gap = (/** @type {Figure} */ { x, y, lift, head }) =>
    Math.hypot(point[0] - x, point[1] - (y - lift + head) / 2);
  const near = view.figures.filter(
    (f) => isFoe(f.unit) && gap(f) < Math.max(REACH, (f.y - f.lift - f.head) * 0.6),
  );
  return near.sort((a, b) => gap(a) - gap(b))[0]?.unit;
}

/** @param {FieldView} view @param {Game} game @param {Unit | undefined} foe @param {Point} point */
function order(view, game, foe, point) {
  if (foe) {
    game.send(`Attack ${foe.look.name} ${foe.number}`, { type: "attack", target: foe.number });
    return;
  }
  const [x, y] = view.camera.toWorld(point);
  view.ping([x, y]);
  const under = (/** @type {Figure} */ f) =>
    Math.abs(point[0] - f.x) < f.halfWidth && point[1] > f.head && point[1] < f.y;
  const building = view.figures.find((f) => f.unit.look.role === "building" && under(f))?.unit;
  // In a wave a stray tap must not take a hero out of the fight, so a building is just a place to stand.
  const site = game.battle.field?.status.phase === "wave" ? undefined : building;
  if (site?.look.yields)
    game.send(`Gather ${site.look.yields}`, { type: "gather", material: site.look.yields });
  else if (site && site.built < 1) game.send("Build", { type: "build" });
  else if (site && site.health < 1) game.send("Repair", { type: "repair" });
  else {
    const [width, height] = view.camera.field;
    game.send("Go there", {
      type: "goto",
      x: Math.round((x / width) * 100),
      y: Math.round((y / height) * 100),
    });
  }
}
