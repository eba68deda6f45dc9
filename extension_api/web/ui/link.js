// Linking /play to a Twitch account: the page shows a code, and the viewer types it in chat.

import { request } from "../net/api.js";
import { typed } from "../words.js";
import { h } from "./dom.js";
import { choices, note, section } from "./parts.js";

/** @import { Game } from "../game.js" */
/** @typedef {{token: string, line: string, channel: string, lapsesAt: number}} Kept */

// A hosted server has many channels at one address, and a link is good for one of them.
const CHANNEL = new URLSearchParams(location.search).get("channel")?.toLowerCase();
const STORAGE_KEY = CHANNEL ? `chatkeep.link.${CHANNEL}` : "chatkeep.link";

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
    try {
      this.#kept = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "null");
    } catch {
      // With storage blocked, the link lasts as long as the page.
    }
    game.identify(this.#kept?.token ?? null);
    game.onChange(() => {
      const code = game.refusal?.code;
      if (code !== "bad_token" && code !== "expired_token") return;
      game.refusal = null;
      this.#trouble = game.you === "pending" ? "That code ran out." : "This page is no longer linked.";
      this.#keep(null);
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
        { type: "button", disabled: this.#asking, onclick: () => this.#ask() },
        "Get a link code",
      ),
    ];
  }

  account() {
    if (this.#game.you !== "player") return null;
    const unlink = typed(this.#game.guide, "unlink");
    return section(
      "This page",
      note("Keys: 1 to 4 skills, Q W E R belt, A automatic target, H hold, S stop."),
      unlink && note(`Type ${unlink} in chat to cut off every linked browser.`),
      choices(h("button", { type: "button", onclick: () => this.#keep(null) }, "Forget me here")),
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

  async #ask() {
    this.#asking = true;
    try {
      /** @type {LinkOffer} */
      const { token, code, channel, expires_in } = await request("links", {
        channel: this.#game.guide?.channel,
      });
      this.#trouble = "";
      this.#copied = false;
      const line = `${typed(this.#game.guide, "link")} ${code}`;
      this.#keep({ token, channel, line, lapsesAt: Date.now() + expires_in * 1000 });
    } catch (error) {
      this.#trouble = /** @type {Error} */ (error).message;
    }
    this.#asking = false;
  }

  /** @param {Kept | null} kept */
  #keep(kept) {
    this.#kept = kept;
    this.#game.identify(kept?.token ?? null);
    try {
      if (kept) localStorage.setItem(STORAGE_KEY, JSON.stringify(kept));
      else localStorage.removeItem(STORAGE_KEY);
    } catch {
      // With storage blocked, the link lasts as long as the page.
    }
  }
}
