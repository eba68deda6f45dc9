// Draws one frame of the Browser Source, back to front, as overlay/view/composer.py does for the window.

import { COMBAT_TEXT, HUD_PAINTER, LANE_MOST_FOLLOWED, PAUSED, ROWS, STAGE } from "../constants.js";
import { Fight } from "../field/fight.js";
import { sceneryOf } from "../field/scenery.js";
import { blankPen, penOf, sharpen } from "../field/shapes.js";
import { Declutter } from "./declutter.js";
import { paintCellNames, paintFrontLine, paintGrid, paintPennants, paintRuler } from "./grid.js";
import { LaneCamera } from "./lane.js";
import { Writer } from "./lettering.js";
import { answerCards } from "./panels/answers.js";
import { NewsFeed } from "./panels/feed.js";
import { inTheCorner, layOutHud } from "./panels/layout.js";
import { Projection } from "./projection.js";
import { Room } from "./room.js";
import { Sound } from "./sound.js";
import { CrowdSize, placeUnits } from "./stage.js";
import { paintTag, paintThread } from "./tags/painting.js";
import { Tags } from "./tags/tags.js";
import { paintTerrain, paintVerge } from "./terrain.js";

/** @import { Art } from "../field/art.js" */
/** @import { Game } from "../game.js" */

export class Composer {
  #game;
  #art;
  #pen;
  #fight = new Fight();
  #crowd = new CrowdSize();
  #lane = new LaneCamera();
  #declutter = new Declutter();
  #tags = new Tags();
  #news = new NewsFeed();
  #sound = new Sound();
  #backdrop = { key: "", picture: document.createElement("canvas") };

  /** @param {HTMLCanvasElement} canvas @param {Game} game @param {Art} art */
  constructor(canvas, game, art) {
    this.#game = game;
    this.#art = art;
    this.#pen = penOf(canvas);
    this.writer = new Writer(this.#pen);
  }

  /** @param {Field} field @param {Layout} layout @param {Picture} picture @param {number} elapsedS */
  draw(field, layout, picture, elapsedS) {
    const [{ battle, guide, hud }, { status }, clockS] = [this.#game, field, performance.now() / 1000];
    const [stage, cues] = [this.#emptyStage(status, layout, picture, elapsedS), this.#fight.newCues(battle)];
    const headlines = this.#news.hear(field, stage.camera, clockS);
    this.#clear(stage.camera);
    if (status.hidden) return;
    if (picture.sound) this.#sound.hear(cues, headlines, stage.nowMs, clockS);
    const answers = answerCards(stage, this.#news.answers.shown, guide?.prefix ?? "!");
    const isEmpty = !status.heroes && status.phase !== "wave" && !hud.card?.in_lane;
    if (picture.hide_when_empty && isEmpty && layout !== "arena") {
      for (const paint of answers) paint();
      return;
    }
    const banner = this.#news.banner(stage, status.paused ? PAUSED : "", clockS);
    if (layout === "lane" && hud.invitation) {
      for (const paint of [...inTheCorner(stage, hud.invitation), ...answers, ...banner]) paint();
      return;
    }
    this.#fill(stage, cues, elapsedS);
    const [{ panels, card }, feed] = [layOutHud(stage, hud, picture, clockS), this.#news.feed(stage)];
    // An overlay from before the lane always shows the grid.
    const hasGrid =
      picture.grid === "auto" ? (hud.needs_grid ?? layout !== "lane") : picture.grid === "always";
    const hasGround = picture.ground === "auto" ? layout !== "lane" : picture.ground === "solid";
    this.#paintBackdrop(stage, hasGround, hasGrid, status.phase === "wave");
    this.#paintBattle(stage, hasGrid);
    for (const paint of [...panels, ...feed, ...answers, ...banner, ...card]) paint();
  }

  /** @param {Status} status @param {Layout} layout @param {Picture} picture @param {number} elapsedS @returns {StreamStage} */
  #emptyStage(status, layout, picture, elapsedS) {
    const { battle } = this.#game;
    const size = this.#crowd.follow(
      battle.units.size - battle.buildings.length,
      status.heroes,
      layout,
      elapsedS,
    );
    if (layout === "lane") {
      const xs = [...battle.units.values()].filter(({ look }) => look.role === "hero").map(({ at }) => at[0]);
      this.#lane.follow(
        status.phase === "wave" && xs.length && xs.length <= LANE_MOST_FOLLOWED
          ? [Math.min(...xs), Math.max(...xs), xs.length]
          : null,
        elapsedS,
      );
    } else this.#lane = new LaneCamera();
    const [width, height] = [innerWidth, innerHeight].map((side) =>
      Math.max(Math.round(side * devicePixelRatio), 1),
    );
    const camera = new Projection(layout, width, height, picture, this.#lane.span, size);
    const [pen, art, writer, isThrong] = [this.#pen, this.#art, this.writer, size < STAGE.THRONG_BELOW];
    return {
      pen,
      art,
      writer,
      camera,
      room: new Room(camera),
      battle,
      size,
      isThrong,
      nowMs: battle.shownMs,
      town: [],
      walkers: [],
    };
  }

  /** The canvas covers only what can be drawn on, which is all that OBS then has to redraw. @param {Projection} camera */
  #clear(camera) {
    const [pen, { canvas }, { left, top, width, height }] = [this.#pen, this.#pen, areaOf(camera)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const lengths = Object.entries({ left, top, width, height });
    for (const [name, pixels] of lengths) canvas.style.setProperty(name, `${pixels / devicePixelRatio}px`);
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    aim(pen, camera);
    this.writer.written = [];
  }

  /** @param {StreamStage} stage @param {Cue[]} cues @param {number} elapsedS */
  #fill(stage, cues, elapsedS) {
    const [{ battle, camera, nowMs }, fight, declutter] = [stage, this.#fight, this.#declutter];
    fight.hear(cues, nowMs);
    /** @param {Unit} unit @returns {Point} */
    const placeOf = (unit) => {
      const [[x, y], nudge] = [battle.place(unit), declutter.nudgeOf(unit)];
      return [x + nudge[0], y + nudge[1]];
    };
    placeUnits(stage, placeOf, fight.celebrations.spotlit);
    declutter.spread(stage, elapsedS);
    const most = COMBAT_TEXT.MOST_AMOUNTS[camera.layout] >> Number(stage.isThrong);
    fight.amounts.hear(
      cues.filter((cue) => cue.cue === "Amount"),
      stage,
      most,
    );
    fight.effects.hear(
      cues.map((cue) => declutter.aimed(cue, battle.units.values())),
      nowMs,
    );
    this.#tags.hear(cues, stage);
  }

  /** @param {StreamStage} stage @param {boolean} hasGround @param {boolean} hasGrid @param {boolean} isWave */
  #paintBackdrop({ pen, art, camera }, hasGround, hasGrid, isWave) {
    const { cast } = this.#game.battle;
    const own = cast?.town.scenery ?? {};
    const hasVerge = !hasGround && Object.keys(own).length > 0;
    if (!hasGround && !hasGrid && !hasVerge) return;
    const key = JSON.stringify([own, camera, hasGround, hasGrid, hasGrid && isWave]);
    if (key !== this.#backdrop.key) {
      const easel = { pen: blankPen(pen.canvas.width, pen.canvas.height), art, camera };
      aim(easel.pen, camera);
      if (hasGround) paintTerrain(easel, sceneryOf(art, cast));
      if (hasVerge) paintVerge(easel, sceneryOf(art, cast));
      if (hasGrid) paintGrid(easel, hasGround);
      // The footer names the zones all the time, and the lane has none.
      if (hasGrid || (hasGround && camera.layout !== "lane")) paintPennants(easel);
      if (hasGrid && camera.layout !== "lane")
        paintCellNames(easel, 0, isWave ? HUD_PAINTER.CHALK_IN_A_WAVE : HUD_PAINTER.CHALK);
      this.#backdrop = { key, picture: easel.pen.canvas };
    }
    pen.save();
    pen.resetTransform();
    pen.drawImage(this.#backdrop.picture, 0, 0);
    pen.restore();
  }

  /** @param {StreamStage} stage @param {boolean} hasGrid */
  #paintBattle(stage, hasGrid) {
    const tags = this.#tags.shown(stage, stage.room);
    const paintThreads = () => {
      for (const tag of tags) paintThread(stage, tag);
    };
    const [{ front }, isLane] = [this.#game.hud, stage.camera.layout === "lane"];
    const onTheGround = () => {
      if (stage.isThrong) return;
      paintThreads();
      if (hasGrid && isLane) paintRuler(stage);
    };
    const overTheCrowd = () => {
      if (typeof front === "number") paintFrontLine(stage, front);
      if (!stage.isThrong) return;
      // A throng hides the ground, so the nearest row of names goes over it.
      if (hasGrid && isLane) paintRuler(stage);
      else if (hasGrid) paintCellNames(stage, ROWS - 1, 1);
      paintThreads();
    };
    this.#fight.paint(stage, onTheGround, overTheCrowd);
    for (const tag of tags) paintTag(stage, tag);
    this.#fight.spectacles.paint(stage);
  }
}

/** In pixels of the source. @param {Projection} camera */
function areaOf({ leftPx, ceiling, width, height, pixelsPerPoint: scale }) {
  const top = Math.max(Math.ceil(ceiling * scale - 1e-6), 0);
  return {
    left: leftPx,
    top,
    width: Math.max(Math.round(width * scale), 1),
    height: Math.max(Math.round(height * scale) - top, 1),
  };
}

/** @param {Pen} pen @param {Projection} camera */
function aim(pen, camera) {
  pen.translate(0, -areaOf(camera).top);
  sharpen(pen, camera.pixelsPerPoint);
}
