// What only one tab needs, asked for while that tab is open.

import { call, state } from "./state.js";

/** @template T */
export class Fetched {
  /** @type {T | null} */
  #value = null;
  #askedAt = Number.NEGATIVE_INFINITY;

  /** @param {string} path @param {number} lastsMs */
  constructor(path, lastsMs) {
    this.path = path;
    this.lastsMs = lastsMs;
  }

  /** As last heard. If that is old, it is asked for again. */
  get value() {
    if (state.line === "online" && Date.now() - this.#askedAt > this.lastsMs) this.renew();
    return this.#value;
  }

  async renew() {
    this.#askedAt = Date.now();
    this.#value = await call("GET", this.path).catch(() => this.#value);
    state.onChange();
  }
}
