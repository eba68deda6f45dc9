// Reads the binary messages of overlay/broadcast.py.

const RECORD_BYTES = 20;
const POSITION_STEPS = 512;
const FACES_LEFT = 128;
const utf8 = new TextDecoder();

/** @param {ArrayBuffer} bytes @returns {Cast | Field} */
export function unpack(bytes) {
  const view = new DataView(bytes);
  const headerBytes = view.getUint32(0, true);
  const message = JSON.parse(utf8.decode(new Uint8Array(bytes, 4, headerBytes)));
  message.records = [];
  for (let start = 4 + headerBytes; start + RECORD_BYTES <= bytes.byteLength; start += RECORD_BYTES) {
    message.records.push(record(view, start));
  }
  return message;
}

/** @param {DataView} view @param {number} start @returns {UnitRecord} */
function record(view, start) {
  const short = (/** @type {number} */ offset) => view.getUint16(start + offset, true);
  const pose = view.getUint8(start + 17);
  return {
    id: view.getUint32(start, true),
    at: [short(4) / POSITION_STEPS, short(6) / POSITION_STEPS],
    marks: short(8),
    number: short(10),
    target: short(12),
    lookIndex: short(14),
    health: view.getUint8(start + 16) / 255,
    pose: pose % FACES_LEFT,
    facing: pose >= FACES_LEFT ? -1 : 1,
    carrying: view.getInt8(start + 18),
    built: view.getUint8(start + 19) / 255,
  };
}
