// The live field on a player's canvas: its size, following the hero, and what only they see.

import { isFoe } from "../battle.js";
import { ASH, GOLD, GREEN, INK, LIME, RED, SALMON, WHITE } from "../constants.js";
import { placeBuilding } from "./buildings.js";
import { Camera } from "./camera.js";
import { Fight } from "./fight.js";
import { everyFrame } from "./frames.js";
import { paintGround } from "./ground.js";
import { sceneryOf } from "./scenery.js";
import { box, clamp, oval, penOf, sharpen } from "./shapes.js";
import { paintTags } from "./tags.js";
import { placeWalker, zoomOf } from "./walkers.js";

/** @import { Game } from "../game.js" */
/** @import { Art } from "./art.js" */

const LOOK_AWAY_MS = 5000;
const LEAN = 7;
const PING_MS = 600;
const MOST_AMOUNTS = 6;
const THRONG_FROM = 340;

export class FieldView {
  camera = new Camera();
  /** As last drawn. @type {Figure[]} */
  figures = [];
  /** @type {import("./tags.js").Tag[]} */
  tags = [];
  #game;
  #art;
  #pen;
  #ground = { key: "", picture: document.createElement("canvas") };
  #fight = new Fight();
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
    everyFrame((elapsedMs) => this.#draw(elapsedMs));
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
    const [pen, camera] = [this.#pen, this.camera];
    const sharpness = this.#fit(guide);
    if (performance.now() > this.#followsFrom) camera.follow(this.#focus(guide), elapsedMs);
    pen.resetTransform();
    pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
    pen.drawImage(this.#ground.picture, -Math.round(Math.round(camera.scroll) * sharpness), 0);
    sharpen(pen, sharpness);

    const [fight, nowMs, cues] = [this.#fight, battle.shownMs, this.#fight.newCues(battle)];
    fight.hear(cues, nowMs);
    const stage = this.#setStage(nowMs);
    const { own } = stage;
    // A player sees only the blows on their hero and on its target.
    const matters = (/** @type {number} */ id) =>
      !own || id === own.unit.id || (own.unit.target > 0 && battle.units.get(id)?.number === own.unit.target);
    const blows = cues.filter((cue) => cue.cue === "Amount").filter((cue) => matters(cue.unit));
    fight.amounts.hear(blows, stage, stage.size < 1.5 ? 0 : MOST_AMOUNTS);
    fight.effects.hear(cues, nowMs);
    fight.paint(stage, () => this.#paintRings(stage));
    fight.spectacles.paint(stage);
    this.tags = paintTags(stage, this.tags);
    if (camera.wholeWidth > camera.width + 1) paintRadar(stage, camera, hero?.unit);
  }

  /** @param {number} nowMs */
  #setStage(nowMs) {
    const [{ battle, hero }, art, camera] = [this.#game, this.#art, this.camera];
    const [size, isThrong] = [spriteSize(camera, battle.units.size), battle.units.size > THRONG_FROM];
    /** @type {Stage} */
    const stage = { pen: this.#pen, art, camera, battle, size, isThrong, nowMs, town: [], walkers: [] };
    const inSight = (/** @type {Figure} */ { x, halfWidth }) =>
      x + halfWidth > 0 && x - halfWidth < camera.width;
    for (const unit of battle.units.values()) {
      if (unit.look.role === "building") {
        stage.town.push(...placeBuilding(stage, unit));
        continue;
      }
      const isOwn = unit.id === hero?.unit;
      const scale = (isOwn ? spriteSize(camera, 0) : size) * zoomOf(art, unit.look);
      const figure = placeWalker(stage, unit, camera.toScreen(battle.place(unit)), scale, 0);
      if (!inSight(figure)) continue;
      // The viewer's hero is seen over the rest, in its own colours.
      if (isOwn) stage.own = Object.assign(figure, { spotlit: true });
      stage.walkers.push(figure);
    }
    this.figures = [...stage.town, ...stage.walkers];
    return stage;
  }

  /** Returns the canvas's pixels to one point. @param {Guide} guide */
  #fit(guide) {
    const { canvas, camera } = this;
    const bounds = canvas.getBoundingClientRect();
    const density = Math.min(devicePixelRatio, 2);
    const [width, height] = [Math.round(bounds.width * density), Math.round(bounds.height * density)];
    const sharpness = density;
    const { cast } = this.#game.battle;
    const key = [width, height, sharpness, camera.framing, JSON.stringify(cast?.town.scenery ?? {})].join();
    if (key !== this.#ground.key) {
      Object.assign(canvas, { width, height });
      camera.fit(width / sharpness, height / sharpness, guide.field);
      this.#ground = {
        key,
        picture: paintGround(this.#art, camera, guide, sharpness, sceneryOf(this.#art, cast)),
      };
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
  #paintRings({ pen, camera, walkers, own }) {
    const target = walkers.find(({ unit }) => isFoe(unit) && unit.number === own?.unit.target);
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
  const crowding = units > THRONG_FROM ? 0.5 : units > 90 ? 0.75 : 1;
  const natural = Math.min(Math.sqrt(camera.across * camera.down) / 4.4, 3);
  return Math.max(Math.round(Math.max(natural, Math.min(camera.across / 5.5, 2)) * crowding * 2) / 2, 1);
}

/** The whole field in small, for a view that shows only part of it. @param {Stage} stage @param {Camera} camera @param {number | null | undefined} ownId */
function paintRadar({ pen, battle }, camera, ownId) {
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
