// The live field on a canvas: sizing, following the hero, and the order of the painters.

import { isFoe } from "../battle.js";
import { ASH, GOLD, GREEN, INK, LIME, RED, SALMON, WHITE } from "../constants.js";
import { penOf } from "./art.js";
import { paintBuilding, paintBuildingBars, placeBuilding } from "./buildings.js";
import { Camera, clamp } from "./camera.js";
import { paintAirEffects, paintAmounts, paintGroundEffects } from "./effects.js";
import { paintGround } from "./ground.js";
import { box, oval } from "./shapes.js";
import { paintTags } from "./tags.js";
import { paintWalker, placeWalker } from "./walkers.js";

/** @import { Game } from "../game.js" */
/** @import { Art } from "./art.js" */

// About 30 frames a second: the same machine is playing or encoding video.
const FRAME_MS = 28;
const LOOK_AWAY_MS = 5000;
const LEAN = 7;
const PING_MS = 600;
const STREAM_WIDTH = 1280;

export class FieldView {
  camera = new Camera();
  /** As last drawn, back to front. @type {Figure[]} */
  figures = [];
  /** @type {import("./tags.js").Tag[]} */
  tags = [];
  onResize = () => {};
  #game;
  #art;
  #pen;
  #ground = { key: "", picture: document.createElement("canvas") };
  #drawnAt = 0;
  #followsFrom = 0;
  #ping = { at: /** @type {Point} */ ([0, 0]), time: -PING_MS };

  /** @param {HTMLCanvasElement} canvas @param {Game} game @param {Art} art */
  constructor(canvas, game, art) {
    this.canvas = canvas;
    this.#game = game;
    this.#art = art;
    this.#pen = penOf(canvas);
    document.fonts.load("15px Chatkeep").finally(() => {
      this.#ground.key = "";
    });
    const everyFrame = (/** @type {number} */ time) => {
      requestAnimationFrame(everyFrame);
      if (time - this.#drawnAt < FRAME_MS) return;
      this.#draw(time - this.#drawnAt);
      this.#drawnAt = time;
    };
    requestAnimationFrame(everyFrame);
  }

  /** The view goes back to the hero after a while. @param {number} points */
  lookAway(points) {
    this.camera.pan(points);
    this.#followsFrom = performance.now() + LOOK_AWAY_MS;
  }

  /** Marks where the viewer has sent the hero. @param {Point} at */
  ping(at) {
    this.#ping = { at, time: performance.now() };
  }

  /** @param {number} elapsedMs */
  #draw(elapsedMs) {
    const { battle, guide, hero } = this.#game;
    if (!guide || !this.canvas.clientWidth || !this.canvas.clientHeight) return;
    const [pen, art, camera] = [this.#pen, this.#art, this.camera];
    const sharpness = this.#fit(guide);
    if (performance.now() > this.#followsFrom) camera.follow(this.#focus(guide), elapsedMs);
    pen.resetTransform();
    pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
    pen.drawImage(this.#ground.picture, -Math.round(Math.round(camera.scroll) * sharpness), 0);
    pen.scale(sharpness, sharpness);

    const size = spriteSize(camera, battle.units.size);
    /** @type {Stage} */
    const stage = { pen, art, camera, battle, size, nowMs: battle.shownMs, figures: [], own: undefined };
    const isOwn = (/** @type {Unit} */ unit) => unit.id === hero?.unit;
    const depth = (/** @type {Figure} */ { unit, y, lift }) =>
      y + (lift ? 1000 : 0) + (isOwn(unit) ? 2000 : 0);
    this.figures = stage.figures = [...battle.units.values()]
      .flatMap((unit) =>
        unit.look.role === "building"
          ? placeBuilding(stage, unit)
          : placeWalker(stage, unit, isOwn(unit) ? Math.max(size, spriteSize(camera, 0)) : size),
      )
      .filter(({ x, halfWidth }) => x + halfWidth > 0 && x - halfWidth < camera.width)
      .sort((a, b) => depth(a) - depth(b));
    stage.own = stage.figures.find(({ unit }) => isOwn(unit));

    paintGroundEffects(stage);
    this.#paintRings(stage);
    for (const figure of stage.figures) {
      (figure.unit.look.role === "building" ? paintBuilding : paintWalker)(stage, figure);
    }
    paintAirEffects(stage);
    paintBuildingBars(stage);
    paintAmounts(stage);
    this.tags = paintTags(stage, this.tags);
    if (camera.wholeWidth > camera.width + 1) paintRadar(stage, hero?.unit);
  }

  /** Returns the canvas's pixels to one point. @param {Guide} guide */
  #fit(guide) {
    const { canvas, camera } = this;
    const bounds = canvas.getBoundingClientRect();
    const density = Math.min(devicePixelRatio, 2);
    const [width, height] = [Math.round(bounds.width * density), Math.round(bounds.height * density)];
    const sharpness = camera.onStream ? width / STREAM_WIDTH : density;
    const key = [width, height, sharpness, camera.framing].join();
    if (key !== this.#ground.key) {
      Object.assign(canvas, { width, height });
      this.#pen.imageSmoothingEnabled = false;
      camera.fit(width / sharpness, height / sharpness, guide.field);
      this.#ground = { key, picture: paintGround(this.#art, camera, guide, sharpness) };
      this.onResize();
    }
    return sharpness;
  }

  /** The viewer's hero, else the monster nearest the keep, else the gate. @param {Guide} guide @returns {Point} */
  #focus(guide) {
    const { battle, hero } = this.#game;
    const unit = battle.units.get(hero?.unit ?? -1) ?? battle.foes.sort((a, b) => a.at[0] - b.at[0])[0];
    if (!unit) return guide.zones.gate;
    const [x, y] = battle.place(unit);
    // Leaning towards the target keeps both ends of a long shot in a narrow view.
    const reach = (battle.targetOf(hero)?.at[0] ?? x) - x;
    return [x + clamp(reach * 0.4, -LEAN, LEAN), y];
  }

  /** @param {Stage} stage */
  #paintRings({ pen, camera, figures, own }) {
    const target = figures.find(({ unit }) => isFoe(unit) && unit.number === own?.unit.target);
    for (const figure of [own, target]) {
      if (!figure) continue;
      const radius = figure.halfWidth + 5;
      oval(pen, figure === own ? GOLD : SALMON, [figure.x, figure.y], [radius, radius / 2.4], { line: 3 });
    }
    const left = 1 - (performance.now() - this.#ping.time) / PING_MS;
    if (left > 0) oval(pen, LIME, camera.toScreen(this.#ping.at), [22 * left, 11 * left], { line: 3 });
  }
}

/** Points to one pixel of the art, in crisp steps. A crowd is drawn smaller. @param {Camera} camera @param {number} units */
function spriteSize(camera, units) {
  const crowding = units > 340 ? 0.5 : units > 90 ? 0.75 : 1;
  const natural = Math.min(Math.sqrt(camera.across * camera.down) / 4.4, 3);
  return Math.max(Math.round(Math.max(natural, Math.min(camera.across / 5.5, 2)) * crowding * 2) / 2, 1);
}

/** The whole field in small, for a view that shows only part of it. @param {Stage} stage @param {number | null | undefined} ownId */
function paintRadar({ pen, camera, battle }, ownId) {
  const [left, top, width, height] = [6, 6, 96, 22];
  box(pen, `${INK}c8`, left - 2, top - 2, width + 4, height + 4);
  const shown = width / camera.wholeWidth;
  box(pen, `${WHITE}30`, left + camera.scroll * shown, top, Math.round(camera.width * shown), height);
  /** @param {Unit} unit @param {string} colour @param {number} side */
  const dot = ({ at }, colour, side) => {
    const [x, y] = [(at[0] / camera.field[0]) * width, (at[1] / camera.field[1]) * height];
    box(pen, colour, left + x - side / 2, top + y - side / 2, side, side);
  };
  for (const unit of battle.units.values()) {
    if (unit.look.role === "building") dot(unit, ASH, 3);
    else if (unit.health) dot(unit, unit.number ? RED : GREEN, 2);
  }
  const own = battle.units.get(ownId ?? -1);
  if (own) dot(own, GOLD, 4);
}
