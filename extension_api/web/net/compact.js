// Turns the changes of extension_api/compact back into whole messages.

import { RECORD_BYTES } from "../constants.js";
import { unpack, unpackRecords } from "./wire.js";

const [ROSTER_CHANGES, FIELD_CHANGES, WHOLE_FIELD] = [1, 2, 3];
const utf8 = new TextDecoder();

/** What one socket has said so far. Each message builds on the last, so change none of them. */
export class Decoder {
  /** @type {any} */
  #me = null;
  /** @type {any} */
  #cast = null;
  /** @type {any} */
  #header = {};
  #records = new Uint8Array();

  /** A server that is older than the page sends everything whole. @param {string | ArrayBuffer} data @returns {LiveMessage} */
  read(data) {
    if (typeof data === "string") return this.#text(JSON.parse(data));
    const reader = new Reader(data);
    const word = reader.u32();
    const kind = word >>> 24;
    if (kind < ROSTER_CHANGES) {
      const message = unpack(data);
      if (message.type === "cast") this.#cast = message;
      return message;
    }
    const changes = JSON.parse(utf8.decode(reader.bytes(word & 0xffffff)) || "{}");
    if (kind === FIELD_CHANGES || kind === WHOLE_FIELD)
      return this.#field(reader, changes, kind === WHOLE_FIELD);
    this.#cast = changed(this.#cast, changes);
    return this.#cast;
  }

  /** @param {any} message @returns {LiveMessage} */
  #text(message) {
    if (message.type === "me") this.#me = message;
    if (message.type !== "me_changes") return message;
    this.#me = changed(this.#me, message.changes);
    return this.#me;
  }

  /** @param {Reader} reader @param {unknown} changes @param {boolean} whole @returns {Field} */
  #field(reader, changes, whole) {
    this.#header = changed(whole ? {} : this.#header, changes);
    this.#header.time_ms += reader.u16();
    const { forms, ...header } = this.#header;
    const cues = Array.from({ length: reader.u16() }, () => readCue(reader, forms, header.time_ms));
    this.#records = readRecords(reader, whole ? new Uint8Array() : this.#records);
    const records = unpackRecords(new DataView(this.#records.buffer));
    return { ...header, cues: [...cues, ...header.cues], records };
  }
}

/** @param {any} before @param {any} change @returns {any} */
function changed(before, change) {
  if (Array.isArray(change))
    return change.length === 2 ? [...before.slice(change[0]), ...change[1]] : change[0];
  if (!change || typeof change !== "object") return change;
  if (Array.isArray(before))
    return before.map((old, place) => (place in change ? changed(old, change[place]) : old));
  const members = new Map(Object.entries(before));
  for (const [key, inner] of Object.entries(change)) {
    if (Array.isArray(inner) && !inner.length) members.delete(key);
    else members.set(key, changed(members.get(key), inner));
  }
  return Object.fromEntries(members);
}

/** @param {Reader} reader @param {Record<number, [string, string, number]>} forms @param {number} nowMs */
function readCue(reader, forms, nowMs) {
  const [cue, name, radius] = forms[reader.u8()];
  const point = () => [reader.i16() / 100, reader.i16() / 100];
  const common = { cue, time_ms: nowMs - reader.i16(), at: point(), source: point() };
  if (cue === "Amount") return { ...common, kind: name, amount: reader.u16(), unit: reader.u32() };
  if (cue === "Shot") return { ...common, effect: name, flight_ms: reader.u16() };
  return { ...common, effect: name, radius };
}

/** @param {Reader} reader @param {Uint8Array} before */
function readRecords(reader, before) {
  const count = reader.u32();
  const records = new Uint8Array(count * RECORD_BYTES);
  if (reader.u8()) {
    const stays = setBits(reader.bytes(Math.ceil(before.length / RECORD_BYTES / 8)));
    setBits(reader.bytes(Math.ceil(count / 8))).forEach((row, place) => {
      const start = stays[place] * RECORD_BYTES;
      records.set(before.subarray(start, start + RECORD_BYTES), row * RECORD_BYTES);
    });
  } else {
    records.set(before);
  }
  readSparse(reader, records.length, 2).forEach((flipped, place) => {
    if (flipped) records[(place % count) * RECORD_BYTES + Math.floor(place / count)] ^= flipped;
  });
  return records;
}

/** @param {Reader} reader @param {number} length @param {number} times @returns {Uint8Array} */
function readSparse(reader, length, times) {
  if (!times) return reader.bytes(length);
  const data = new Uint8Array(length);
  for (const place of setBits(readSparse(reader, Math.ceil(length / 8), times - 1)))
    data[place] = reader.u8();
  return data;
}

/** @param {Uint8Array} bitmap */
function setBits(bitmap) {
  /** @type {number[]} */
  const places = [];
  bitmap.forEach((byte, index) => {
    for (let bit = 0; byte >> bit; bit++) if ((byte >> bit) & 1) places.push(index * 8 + bit);
  });
  return places;
}

class Reader {
  #view;
  #next = 0;

  /** @param {ArrayBuffer} data */
  constructor(data) {
    this.#view = new DataView(data);
  }

  u8 = () => this.#view.getUint8(this.#take(1));
  u16 = () => this.#view.getUint16(this.#take(2), true);
  i16 = () => this.#view.getInt16(this.#take(2), true);
  u32 = () => this.#view.getUint32(this.#take(4), true);
  bytes = (/** @type {number} */ length) => new Uint8Array(this.#view.buffer, this.#take(length), length);

  /** @param {number} length */
  #take(length) {
    this.#next += length;
    return this.#next - length;
  }
}
