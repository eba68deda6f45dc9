// Everything that stands or flies on the field, in the order of overlay/view/composer.py.

import { Amounts } from "./amounts.js";
import { paintBuilding, paintBuildingBars, paintFoundations } from "./buildings.js";
import { Celebrations } from "./celebrations.js";
import { Effects } from "./effects.js";
import { EMOTE_MS, emoteSign, SIGN_AT } from "./emotes.js";
import { paintHealth, paintMarks, paintShadow } from "./marks.js";
import { Spectacles } from "./spectacles.js";
import { paintDangers, paintRims } from "./telegraphs.js";
import { depthOf, isLit, paintWalker } from "./walkers.js";

const MOST_SIGNS = 16;

export class Fight {
  amounts = new Amounts();
  effects = new Effects();
  celebrations = new Celebrations();
  spectacles = new Spectacles();
  /** @type {WeakSet<Cue>} */
  #heard = new WeakSet();

  /** By hero. @type {Map<number, CueOf<"Emote">>} */
  #emotes = new Map();

  /** The cues whose time has come since the last call. @param {import("../battle.js").Battle} battle */
  newCues({ cues, shownMs }) {
    const due = cues.filter((cue) => cue.time_ms <= shownMs && !this.#heard.has(cue));
    for (const cue of due) this.#heard.add(cue);
    return due;
  }

  /** What bears on how the walkers are placed. @param {Cue[]} cues @param {number} nowMs */
  hear(cues, nowMs) {
    this.celebrations.hear(cues, nowMs);
    this.spectacles.hear(cues, nowMs);
    const emotes = [...this.#emotes.values(), ...cues.filter((cue) => cue.cue === "Emote")];
    this.#emotes = new Map(
      emotes.filter(({ time_ms }) => Math.abs(nowMs - time_ms) < EMOTE_MS).map((cue) => [cue.unit, cue]),
    );
  }

  /**
   * @param {Stage} stage @param {() => void} paintOnTheGround
   * @param {() => void} [paintOverTheCrowd]
   */
  paint(stage, paintOnTheGround, paintOverTheCrowd) {
    const { walkers, town, size, isThrong, nowMs } = stage;
    const figures = [...town, ...walkers].sort((a, b) => depthOf(stage, a) - depthOf(stage, b));
    const paintFigures = (/** @type {boolean} */ lit) => {
      for (const figure of figures.filter((each) => isLit(stage, each) === lit)) {
        if (figure.unit.look.role === "building") paintBuilding(stage, figure);
        else
          paintWalker(
            stage,
            figure,
            this.amounts.flashes(figure.unit, nowMs),
            this.#emotes.get(figure.unit.id)?.kind,
          );
      }
    };
    if (stage.camera.layout !== "lane") paintFoundations(stage);
    paintDangers(stage);
    this.effects.paintOnTheGround(stage);
    if (size >= 2) paintRims(stage);
    for (const figure of walkers) paintShadow(stage, figure);
    paintOnTheGround();
    paintFigures(false);
    if (!isThrong) for (const figure of walkers) paintMarks(stage, figure);
    if (size < 2) paintRims(stage);
    paintOverTheCrowd?.();
    this.effects.paintInTheAir(stage);
    this.celebrations.paint(stage, "the rest");
    this.#paintEmoteSigns(stage);
    paintBuildingBars(stage);
    this.amounts.paint(stage);
    this.celebrations.paint(stage, "spotlights");
    paintFigures(true);
    for (const figure of walkers) if (isThrong && figure.unit.look.role === "boss") paintMarks(stage, figure);
    for (const figure of walkers) paintHealth(stage, figure);
  }

  /** @param {Stage} stage */
  #paintEmoteSigns({ pen, art, walkers, nowMs }) {
    const acting = walkers.filter(({ unit, alive }) => alive && this.#emotes.has(unit.id));
    for (const { unit, x, y, lift, scale, facing } of acting.slice(0, MOST_SIGNS)) {
      const sign = emoteSign(this.#emotes.get(unit.id)?.kind ?? "", nowMs);
      art.stamp(
        pen,
        sign,
        x + SIGN_AT[0] * scale * facing,
        y - lift + SIGN_AT[1] * scale,
        Math.max(scale, 1.5),
      );
    }
  }
}
