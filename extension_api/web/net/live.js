// The live socket. It comes back by itself for as long as it is wanted.

import { SERVER } from "./api.js";
import { Decoder } from "./compact.js";

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 10_000;
// Each try costs the streamer some upload, and room is seldom made in a hurry.
const FULL_RETRY_MS = 15_000;
// A phone that changes network leaves a socket that looks open and never speaks again.
const SILENCE_MS = 20_000;

export class Live {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {string | null} */
  #token = null;
  #wanted = false;
  #retryMs = FIRST_RETRY_MS;
  #timer = 0;
  #hear;
  #lost;

  /** @param {(message: LiveMessage) => void} hear @param {() => void} lost */
  constructor(hear, lost) {
    this.#hear = hear;
    this.#lost = lost;
  }

  /** The game packs the field only while someone watches, so a hidden page lets go. @param {boolean} wanted */
  want(wanted) {
    if (wanted === this.#wanted) return;
    this.#wanted = wanted;
    if (wanted) this.#open();
    else this.#drop();
  }

  /** @param {string | null} token */
  identify(token) {
    this.#token = token;
    if (this.#socket?.readyState === WebSocket.OPEN) this.#greet();
    else if (this.#wanted && !this.#socket) this.#open();
  }

  #greet() {
    const channel = new URLSearchParams(location.search).get("channel");
    const who = this.#token ? { token: this.#token } : { channel };
    const what = location.pathname === "/overlay" ? { on_stream: true } : {};
    this.#socket?.send(JSON.stringify({ type: "hello", view: 2, ...who, ...what }));
  }

  #open() {
    const socket = new WebSocket(`${SERVER.replace(/^http/, "ws")}/api/v1/live`);
    const decoder = new Decoder();
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.#greet();
    socket.onclose = () => this.#drop();
    socket.onmessage = ({ data }) => {
      const message = decoder.read(data);
      if (message.type === "welcome") this.#retryMs = FIRST_RETRY_MS;
      // An offline game has nothing to send, so its silence means nothing.
      if (message.type === "online" && !message.online) clearTimeout(this.#timer);
      if (message.type === "field") this.#after(SILENCE_MS, () => this.#drop());
      if (message.type === "error") {
        if (message.error.code === "too_many_sockets") this.#retryMs = FULL_RETRY_MS;
        this.#drop();
      }
      this.#hear(message);
    };
    this.#after(SILENCE_MS, () => this.#drop());
  }

  #drop() {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onclose = this.#socket.onmessage = null;
      this.#socket.close();
      this.#socket = null;
    }
    this.#lost();
    if (!this.#wanted) return;
    // Spread out, or a whole audience returns in the same instant after a restart.
    this.#after(this.#retryMs * (0.5 + Math.random()), () => this.#open());
    this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
  }

  /** @param {number} delayMs @param {() => void} action */
  #after(delayMs, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delayMs);
  }
}
