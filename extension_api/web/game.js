// All that the page knows of the game, and its way to send commands.

import { Battle } from "./battle.js";
import { standInHud } from "./hud/stand_in.js";
import { ApiError, request } from "./net/api.js";
import { Live } from "./net/live.js";
import { rewardText } from "./words.js";

const FATES_KEPT = 12;
const WORTH_A_RETRY = ["unreachable", "unanswered"];

/** @typedef {{id: string, label: string, state: "sent" | "unsure" | "paid" | Outcome["state"], text: string}} Fate */

export class Game {
  battle = new Battle();
  /** @type {Guide | null} */
  guide = null;
  /** @type {Hero | null} */
  hero = null;
  /** @type {Standing} */
  you = "watcher";
  /** Banned or blocked in this channel. */
  barred = false;
  /** @type {"connecting" | "unreachable" | "offline" | "online"} */
  line = "connecting";
  /** Why the server last turned this page away. @type {Problem | null} */
  refusal = null;
  /** The last to change comes first. @type {Fate[]} */
  fates = [];
  /** @type {string | null} */
  #token = null;
  /** @type {(() => void)[]} */
  #listeners = [];
  #sending = Promise.resolve();
  #live = new Live(
    (message) => this.#hear(message),
    () => {
      this.line = "unreachable";
      this.changed();
    },
  );

  /** @param {() => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  changed() {
    for (const listener of this.#listeners) listener();
  }

  /** @param {boolean} wanted */
  watch(wanted) {
    if (wanted && this.line === "unreachable") this.line = "connecting";
    this.#live.want(wanted);
  }

  /** @param {string | null} token */
  identify(token) {
    this.#token = token;
    this.#live.identify(token);
  }

  get hud() {
    return this.battle.hud ?? standInHud(this);
  }

  /** The viewer's hero, while it is on the field and can be told things. */
  get fighter() {
    return this.line === "online" && this.hero?.on_field ? this.hero : null;
  }

  /** @param {string} label What the viewer pressed, for the list of fates. @param {Command} command */
  send(label, command) {
    const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
    /** @type {Fate} */
    const fate = { id, label, state: "sent", text: "" };
    this.#report(fate);
    this.changed();
    // One at a time, so that commands arrive in the order of the presses.
    this.#sending = this.#sending.then(() => this.#deliver(fate, command));
  }

  /** @param {Fate} fate @param {Command} command */
  async #deliver(fate, command) {
    const post = () => request("commands", { id: fate.id, command }, this.#token);
    try {
      // The server applies an id once, so a second try is safe.
      await post().catch((error) => (WORTH_A_RETRY.includes(error.code) ? post() : Promise.reject(error)));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // With no answer it may still have been done, and the socket may have said so.
      const unanswered = WORTH_A_RETRY.includes(error.code);
      if (unanswered && !this.fates.includes(fate)) return;
      this.#report({ ...fate, state: unanswered ? "unsure" : "refused", text: error.message });
      this.changed();
    }
  }

  /** @param {Fate} fate */
  #report(fate) {
    this.fates = [fate, ...this.fates.filter(({ id }) => id !== fate.id)].slice(0, FATES_KEPT);
  }

  /** @param {Hero | null} hero */
  #takeHero(hero) {
    const [before, now] = [this.hero, hero].map((each) => each?.last_reward && rewardText(each.last_reward));
    if (this.hero && now && now !== before) this.#report({ id: now, label: now, state: "paid", text: "" });
    this.hero = hero;
  }

  /** @param {LiveMessage} message */
  #hear(message) {
    switch (message.type) {
      case "welcome":
        this.guide = message.guide;
        this.you = message.you;
        this.refusal = null;
        if (message.you !== "player") [this.hero, this.barred] = [null, false];
        break;
      case "online":
        this.line = message.online ? "online" : "offline";
        break;
      case "me":
        this.#takeHero(message.hero);
        this.barred = Boolean(message.barred);
        break;
      case "outcome": {
        const fate = this.fates.find(({ id }) => id === message.id);
        if (fate) this.#report({ ...fate, state: message.state, text: message.text });
        break;
      }
      case "error":
        this.refusal = message.error;
        this.hero = null;
        break;
      case "cast":
        this.battle.takeCast(message);
        break;
      case "field":
        this.battle.takeField(message);
        break;
    }
    this.changed();
  }
}
