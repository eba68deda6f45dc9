// The game's sounds, as overlay/view/audio picks them and overlay/art/jingles.py makes them.

import { JINGLES } from "../constants.js";

const RATE = 22050;
const STALE_MS = 500;
const BANNERS = { plain: "horn", good: "victory", bad: "defeat" };

/** @param {{notes: number[], note_ms: number, volume: number, noise: number, slide: number}} jingle */
export function samplesOf({ notes, note_ms, volume, noise, slide }) {
  const length = Math.floor((RATE * note_ms) / 1000);
  return notes.flatMap((note) => {
    let phase = 0;
    return Array.from({ length }, (_, sample) => {
      const through = sample / (length - 1);
      phase += (2 * Math.PI * 440 * 2 ** (note / 12 + slide * through)) / RATE;
      // Each note starts and ends at zero, or it would click.
      const loudness = Math.min(through * 25, 1) * (1 - through) * volume;
      return (Math.tanh(2.5 * Math.sin(phase)) * (1 - noise) + (2 * Math.random() - 1) * noise) * loudness;
    });
  });
}

/** A crowd sounds no louder than a party, since each jingle rests between plays. */
export class Sound {
  /** @type {AudioContext | undefined} */
  #speaker;
  /** @type {Map<string, AudioBuffer>} */
  #recordings = new Map();
  /** @type {Map<string, number>} */
  #playedS = new Map();

  /** @param {Cue[]} cues @param {Headline[]} headlines @param {number} nowMs @param {number} clockS */
  hear(cues, headlines, nowMs, clockS) {
    const isFresh = (/** @type {{time_ms: number}} */ { time_ms }) => nowMs - time_ms < STALE_MS;
    const fresh = new Set([
      ...cues.filter(isFresh).map((cue) => (cue.cue === "Amount" || cue.cue === "Moment" ? cue.kind : "")),
      ...headlines.filter((line) => line.banner && isFresh(line)).map(({ tone }) => BANNERS[tone]),
    ]);
    for (const [name, { rest_s }] of Object.entries(JINGLES)) {
      if (!fresh.has(name) || clockS - (this.#playedS.get(name) ?? -rest_s) < rest_s) continue;
      this.#playedS.set(name, clockS);
      this.#play(name);
    }
  }

  /** @param {string} name */
  #play(name) {
    this.#speaker ??= new AudioContext();
    // OBS lets a source sound at once. An ordinary browser waits for a click, and would then play all it was given.
    if (this.#speaker.state !== "running") this.#speaker.resume();
    if (this.#speaker.state !== "running" && this.#recordings.size) return;
    let buffer = this.#recordings.get(name);
    if (!buffer) {
      const samples = Float32Array.from(samplesOf(JINGLES[name]));
      buffer = new AudioBuffer({ length: samples.length, sampleRate: RATE });
      buffer.copyToChannel(samples, 0);
      this.#recordings.set(name, buffer);
    }
    const source = new AudioBufferSourceNode(this.#speaker, { buffer });
    source.connect(this.#speaker.destination);
    source.start();
  }
}
