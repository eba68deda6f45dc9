// Linking /play to a Twitch account: the page shows a code, and the viewer types it in chat.

import { request } from "../net/api.js";
import { typed } from "../words.js";
import { h } from "./dom.js";
import { choices, note, section } from "./parts.js";

/** @import { Game } from "../game.js" */
/** @typedef {{token: string, line: string, channel: string, lapsesAt: number, linked?: boolean}} Kept */

// A hosted server has many channels at one address, and a link is good for one of them.
const CHANNEL = new URLSearchParams(location.search).get("channel")?.toLowerCase();
const STORAGE_KEY = CHANNEL ? `chatkeep.link.${CHANNEL}` : "chatkeep.link";

/** Every tab of the browser shares it. @returns {Kept | null} */
function stored() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Kept | null} kept */
function store(kept) {
  try {
    if (kept) localStorage.setItem(STORAGE_KEY, JSON.stringify(kept));
    else localStorage.removeItem(STORAGE_KEY);
  } catch {
    // With storage blocked, the link lasts as long as the page.
  }
}

export class Link {
  #game;
  /** @type {Kept | null} */
  #kept = null;
  #trouble = "";
  #asking = false;
  #copied = false;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
    this.#use(stored());
    game.onChange(() => this.#follow());
    addEventListener("storage", ({ key, oldValue }) => {
      if (key !== STORAGE_KEY) return;
      const now = stored();
      if (now?.linked && !this.#kept?.linked) this.#use(now);
      else if (!now && this.#kept && oldValue?.includes(this.#kept.token)) this.#lose();
    });
  }

  door() {
    if (this.#kept && this.#game.you === "pending") return this.#code(this.#kept);
    if (!typed(this.#game.guide, "link"))
      return note("You are watching. This channel has linking switched off.");
    return [
      note(this.#trouble || "You are watching. Link this page to your Twitch name to play."),
      h(
        "button.primary",
        {
          type: "button",
          disabled: this.#asking || this.#game.line === "offline",
          onclick: () => this.#ask(),
        },
        "Get a link code",
      ),
    ];
  }

  account() {
    if (this.#game.you !== "player") return null;
    const unlink = typed(this.#game.guide, "unlink");
    return section(
      "This page",
      h("p.note.keys", {}, "Keys: 1 to 4 skills, Q W E R belt, A automatic target, H hold, S stop."),
      unlink && note(`Type ${unlink} in chat to cut off every linked browser.`),
      choices(h("button", { type: "button", onclick: () => this.#forget() }, "Forget me here")),
    );
  }

  /** @param {Kept} kept */
  #code({ line, channel, lapsesAt }) {
    const seconds = Math.max(Math.round((lapsesAt - Date.now()) / 1000), 0);
    const left = `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
    // Without a clipboard the viewer can still select the line.
    const copy = async () => {
      this.#copied = await navigator.clipboard.writeText(line).then(
        () => true,
        () => false,
      );
    };
    const button =
      navigator.clipboard && h("button", { type: "button", onclick: copy }, this.#copied ? "Copied" : "Copy");
    return [
      note(`Type this in ${channel}'s chat within ${left}`),
      h("div.code", {}, h("code", {}, line), button),
      h("p.warning", {}, "Never type a code that someone else gives you: it hands them your hero."),
    ];
  }

  #follow() {
    const game = this.#game;
    if (game.refusal?.code === "bad_token" || game.refusal?.code === "expired_token") {
      game.refusal = null;
      this.#lose();
    } else if (game.you === "player" && this.#kept && !this.#kept.linked) {
      this.#kept.linked = true;
      store(this.#kept);
    }
  }

  /** This tab's token is dead. One that another tab has stored since may well be good. */
  #lose() {
    const [lost, other] = [this.#kept, stored()];
    const replaced = other && other.token !== lost?.token;
    this.#trouble = lost?.linked === false ? "That code ran out." : "This page is no longer linked.";
    if (!replaced) store(null);
    this.#use(replaced ? other : null);
  }

  async #ask() {
    this.#asking = true;
    try {
      // Another tab's code may have been typed already, so it is never written over.
      const offer = stored() ?? (await this.#offer());
      const kept = stored() ?? offer;
      this.#trouble = "";
      this.#copied = false;
      store(kept);
      this.#use(kept);
    } catch (error) {
      this.#trouble = /** @type {Error} */ (error).message;
    }
    this.#asking = false;
  }

  /** @returns {Promise<Kept>} */
  async #offer() {
    const { guide } = this.#game;
    const { token, code, channel, expires_in } = await request("links", { channel: guide?.channel });
    const line = `${typed(guide, "link")} ${code}`;
    return { token, channel, line, lapsesAt: Date.now() + expires_in * 1000, linked: false };
  }

  /** The browser forgets at once, whatever the game answers: it may be a borrowed one. */
  async #forget() {
    const token = this.#kept?.token;
    this.#trouble = "";
    this.#game.fates = [];
    store(null);
    this.#use(null);
    try {
      await request("links/forget", /** @type {never} */ ({}), token);
      this.#trouble = "This browser's link has ended.";
    } catch {
      const unlink = typed(this.#game.guide, "unlink");
      const advice = unlink && ` Type ${unlink} in chat to be sure.`;
      this.#trouble = `This browser has forgotten you, but the game may not have ended the link.${advice}`;
    }
  }

  /** @param {Kept | null} kept */
  #use(kept) {
    this.#kept = kept;
    // Until the game says who this token is.
    Object.assign(this.#game, { you: "watcher", hero: null, barred: false });
    this.#game.identify(kept?.token ?? null);
  }
}
