// Reads the binary messages of overlay/broadcast.py.

import { FACES_LEFT, POSITION_STEPS, RECORD, RECORD_BYTES, SHARE_STEPS } from "../constants.js";

/** @type {Record<string, "getUint32" | "getUint16" | "getUint8" | "getInt8">} */
const READERS = { uint32: "getUint32", uint16: "getUint16", uint8: "getUint8", int8: "getInt8" };
const utf8 = new TextDecoder();

/** @param {ArrayBuffer} bytes @returns {Cast | Field} */
export function unpack(bytes) {
  const headerBytes = new DataView(bytes).getUint32(0, true);
  const message = JSON.parse(utf8.decode(new Uint8Array(bytes, 4, headerBytes)));
  return { ...message, records: unpackRecords(new DataView(bytes, 4 + headerBytes)) };
}

/** @param {DataView} view */
export const unpackRecords = (view) =>
  Array.from({ length: view.byteLength / RECORD_BYTES }, (_, row) => record(view, row * RECORD_BYTES));

/** @param {DataView} view @param {number} start @returns {UnitRecord} */
function record(view, start) {
  /** @param {{offset: number, type: string}} column */
  const read = ({ offset, type }) => view[READERS[type]](start + offset, true);
  const pose = read(RECORD.pose);
  return {
    id: read(RECORD.id),
    at: [read(RECORD.x) / POSITION_STEPS, read(RECORD.y) / POSITION_STEPS],
    marks: read(RECORD.marks),
    number: read(RECORD.number),
    target: read(RECORD.target),
    lookIndex: read(RECORD.look),
    health: read(RECORD.health) / SHARE_STEPS,
    pose: pose % FACES_LEFT,
    facing: pose >= FACES_LEFT ? -1 : 1,
    carrying: read(RECORD.carrying),
    built: read(RECORD.built) / SHARE_STEPS,
  };
}
