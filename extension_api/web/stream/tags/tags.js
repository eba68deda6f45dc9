// Which units have a name or a number on stream, and in what order they look for room.
// As in overlay/view/nameplates: tags.py, choice.py and placement.py.

import {
  BONE,
  MOST_NAMES,
  MOST_NAMES_IN_A_THRONG,
  MOST_NAMES_IN_A_WAVE,
  MOST_TITLED,
  NAME_READ_MS,
  NAME_WIDTH,
  PLACEMENT,
  ROTA,
  SMALL_TEXT,
  TAGS,
} from "../../constants.js";
import { clamp, rounded } from "../../field/shapes.js";
import { shortened, widthOf } from "../lettering.js";
import { bubblesAfter } from "./bubbles.js";
import { claimOf, Rota } from "./rota.js";
import { improveShelf, keepShelf } from "./shelves.js";
import { place } from "./spots.js";

/** @import { Room } from "../room.js" */
/** @typedef {{turn: number, turnsPassed: number}} Rules */
/** @typedef {{figure: Figure, plate: Plate, claim: number}} Claimant */
/**
 * One that was wanted, whether or not it was `placed`. Its spot is `level` steps above its unit, or that shelf,
 * with its corner at `left` and `top`. Meanwhile the middle of its bottom edge is drawn `across` from its unit
 * and `down` from its head, or from the top of the picture if it is `shelved`.
 * @typedef {{kind: "name" | "spotlit" | "number", figure: Figure, scale: number, width: number, height: number,
 *   placed: boolean, shelved: boolean, level: number, side: number, left: number, top: number, across: number,
 *   down: number, name?: {text: string, colour: string}, bubble?: {text: string, colour: string, isTitle?: boolean}}} Tag
 */

const { LINE_HEIGHT, BUBBLE_HEIGHT, TURN_MS, RETRY_TURNS } = PLACEMENT;
const UNPLACED = { placed: false, shelved: false, level: 0, side: 0, left: 0, top: 0, across: 0, down: 0 };

/** @param {StreamStage} stage */
const inSight = ({ walkers, camera }) =>
  walkers.filter(({ x, y, head }) => x >= 0 && x < camera.width && y > 0 && head < camera.height);
/** No tag may cover these. @param {Stage} stage @param {Figure} figure */
const isStar = ({ isThrong }, { spotlit, alive, unit }) =>
  spotlit || (isThrong && alive && unit.look.role === "boss");
/** @param {Stage} stage */
const isWave = ({ battle }) => battle.field?.status.phase === "wave";

export class Tags {
  /** @type {Map<number, import("./bubbles.js").Words>} */
  #bubbles = new Map();
  /** When each hero was last answered, which stands for when it was last commanded. @type {Map<number, number>} */
  #commandedMs = new Map();
  #rota = new Rota();
  /** @type {Tag[]} */
  #tags = [];
  #turn = 0;
  #laidOutMs = 0;
  #laidOutFor = "";

  /** @param {Cue[]} cues @param {StreamStage} stage */
  hear(cues, stage) {
    this.#bubbles = bubblesAfter(this.#bubbles, cues, stage);
    for (const cue of cues) if (cue.cue === "Bubble") this.#commandedMs.set(cue.unit, cue.time_ms);
    for (const id of this.#commandedMs.keys()) if (!stage.battle.units.has(id)) this.#commandedMs.delete(id);
  }

  /** Those that have a spot, each with its unit as it is now, the weakest first. @param {StreamStage} stage @param {Room} room */
  shown(stage, room) {
    const [ageMs, camera] = [stage.nowMs - this.#laidOutMs, JSON.stringify(stage.camera)];
    // Names on a shelf stand end to end.
    const isTight = stage.camera.layout === "lane" && !stage.isThrong;
    const holds = ageMs > 0 && ageMs < TAGS.HOLDS_MS && stage.size < TAGS.LAID_OUT_EACH_TIME_FROM && !isTight;
    if (!holds || camera !== this.#laidOutFor) this.#layOut(stage, room);
    this.#laidOutFor = camera;
    const figures = new Map(stage.walkers.map((figure) => [figure.unit.id, figure]));
    const withFigure = (/** @type {Tag} */ tag) => {
      const figure = figures.get(tag.figure.unit.id);
      return figure && tag.placed ? [{ ...tag, figure }] : [];
    };
    return this.#tags.flatMap(withFigure).reverse();
  }

  /** The strongest claim first. @param {StreamStage} stage @returns {Claimant[]} */
  #claimants(stage) {
    const claimants = inSight(stage).flatMap((figure) => {
      const [{ id, look }, plate] = [figure.unit, stage.battle.plates.get(figure.unit.id)];
      if (look.role !== "hero" || !plate) return [];
      const turn = this.#rota.turnOf(id);
      let [claim, order] = claimOf(turn);
      const isBeingRead = turn.shownMs >= 0 && turn.shownMs < NAME_READ_MS;
      // A turn would come once in minutes, so names go to the last to command.
      if (stage.isThrong) [claim, order] = [isBeingRead ? ROTA.IN_ITS_TURN : ROTA.WAITING, 0];
      if (figure.spotlit || this.#bubbles.has(id))
        claim = figure.spotlit ? ROTA.IN_THE_SPOTLIGHT : ROTA.SPEAKING;
      return [{ figure, plate, claim, order, commandedMs: this.#commandedMs.get(id) ?? 0 }];
    });
    return claimants.sort((a, b) => b.claim - a.claim || b.order - a.order || b.commandedMs - a.commandedMs);
  }

  /** @param {StreamStage} stage @param {Room} room */
  #layOut(stage, room) {
    const [{ isThrong, nowMs }, { layout }, elapsedMs] = [stage, stage.camera, stage.nowMs - this.#laidOutMs];
    const turnsPassed = clamp(rounded(elapsedMs / TURN_MS), 1, RETRY_TURNS >> 1);
    [this.#turn, this.#laidOutMs] = [this.#turn + turnsPassed, nowMs];
    this.#rota.advance([...stage.battle.plates.keys()], clamp(elapsedMs, 0, 1000));
    const [rules, all] = [{ turn: this.#turn, turnsPassed }, this.#claimants(stage)];
    const most = isThrong ? MOST_NAMES_IN_A_THRONG : isWave(stage) ? MOST_NAMES_IN_A_WAVE : MOST_NAMES;
    const leading = all.length <= TAGS.SMALL_PARTY ? all.length : TAGS.MOST_BUBBLES[layout];
    const before = new Map(this.#tags.map((tag) => [`${tag.kind} ${tag.figure.unit.id}`, tag]));
    const was = (/** @type {Tag} */ tag) => before.get(`${tag.kind} ${tag.figure.unit.id}`);
    /** Each has a box, so that it can find its own again. @type {Map<Tag, number[]>} */
    const boxes = new Map();
    const boxOf = (/** @type {Tag} */ tag) => [tag.left, tag.placed ? tag.top : -1e6, tag.width, tag.height];
    const add = (/** @type {Tag} */ tag) => boxes.set(tag, room.take(...boxOf(tag)));

    /** @param {Claimant} claimant @param {boolean} leads */
    const addName = (claimant, leads) => {
      const tag = this.#nameTag(stage, claimant);
      if (tag.shelved) keepShelf(room, tag, claimant.claim, was(tag));
      else place(room, tag, reachOf(stage, claimant, leads, all.length), rules, was(tag));
      add(tag);
    };
    const isDue = (/** @type {Claimant} */ { figure, claim }) =>
      (!isThrong && claim >= ROTA.OVERDUE) || before.get(`name ${figure.unit.id}`)?.placed;

    room.noteFigures(stage.walkers);
    for (const { x, y, lift, head, halfWidth } of inSight(stage).filter((figure) => isStar(stage, figure))) {
      room.take(x - halfWidth, head, 2 * halfWidth, y - lift - head);
    }
    // The leading names, the numbers, the other names that are on show or due to be, and the rest.
    for (const claimant of all.slice(0, leading)) addName(claimant, true);
    let numbers = 0;
    const mostNumbers = TAGS.MOST_NUMBERS[layout] >> Number(isThrong);
    // In a dense horde the lowest numbers have no clear spot, so more are tried than are shown.
    for (const tag of numberTags(stage).slice(0, 2 * mostNumbers)) {
      if (numbers === mostNumbers) break;
      const isBold = tag.figure.unit.look.role === "boss" || (stage.size < 2 && numbers < 4);
      place(room, tag, isBold ? "over a boss" : "overhead", rules, was(tag));
      add(tag);
      numbers += Number(tag.placed);
    }
    const others = all.slice(leading, most[layout]);
    for (const claimant of [...others.filter(isDue), ...others.filter((it) => !isDue(it))])
      addName(claimant, false);
    for (const [tag, box] of [...boxes].filter(([{ shelved }]) => shelved)) {
      box[1] = -1e6;
      improveShelf(room, tag, rules, was(tag));
      Object.assign(box, boxOf(tag));
    }
    this.#tags = [...boxes.keys()];
    this.#rota.note(
      new Set(this.#tags.filter((tag) => tag.name && tag.placed).map((tag) => tag.figure.unit.id)),
    );
  }

  /** A bubble rides on the name, so that it is plain whose it is. @param {StreamStage} stage @param {Claimant} claimant @returns {Tag} */
  #nameTag(stage, { figure, plate }) {
    const [{ layout }, heroes] = [stage.camera, stage.battle.field?.status.heroes ?? 0];
    const words = this.#bubbles.get(figure.unit.id);
    // A title takes the bubble's place: for a few heroes, and for one in the spotlight.
    const isTitled =
      plate.title && (figure.spotlit || heroes <= MOST_TITLED[layout] >> Number(isWave(stage)));
    const title = isTitled ? { text: plate.title, colour: BONE, isTitle: true } : undefined;
    const bubble = words ? { text: shortened(words.text, TAGS.BUBBLE_WIDTH), colour: words.colour } : title;
    const name = {
      text: shortened(plate.name.trim() ? plate.name : plate.login, NAME_WIDTH),
      colour: plate.colour,
    };
    const scale =
      (heroes <= TAGS.SMALL_PARTY || layout === "arena" ? 1 : SMALL_TEXT) + 0.5 * Number(figure.spotlit);
    const width = Math.max(
      widthOf(name.text) * scale + 2,
      bubble ? widthOf(bubble.text) * SMALL_TEXT + 6 : 0,
    );
    const height = LINE_HEIGHT * scale + (bubble ? BUBBLE_HEIGHT : 0);
    const kind = figure.spotlit ? "spotlit" : "name";
    return { ...UNPLACED, kind, figure, scale, width, height, name, bubble, shelved: layout === "lane" };
  }
}

/** @param {Stage} stage @param {Claimant} claimant @param {boolean} leads @param {number} heroes */
function reachOf({ isThrong }, { figure, claim }, leads, heroes) {
  if (figure.spotlit) return "nearest";
  if (isThrong) return leads ? "in a throng" : "if clear of a throng";
  if (leads) return "anywhere";
  if (claim >= ROTA.IN_ITS_TURN) return "in its turn";
  return claim === ROTA.OVERDUE || heroes <= TAGS.PARTY ? "as soon as clear" : "if clear";
}

/** Bosses, then the rest, by number. @param {StreamStage} stage @returns {Tag[]} */
function numberTags(stage) {
  const order = (/** @type {Figure} */ { unit }) =>
    unit.look.role === "boss" ? -1 / unit.number : unit.number;
  const scale = stage.size >= 2.5 && !stage.camera.isLow ? 1 : SMALL_TEXT;
  return inSight(stage)
    .filter(({ unit, alive }) => unit.number > 0 && alive)
    .sort((a, b) => order(a) - order(b))
    .map((figure) => {
      const [width, height] = [(`${figure.unit.number}`.length * 10 + 10) * scale, LINE_HEIGHT * scale];
      return { ...UNPLACED, kind: "number", figure, scale, width, height };
    });
}
