// Reads lists of socket messages, one list to a page, and writes what the pages' own decoder makes of them.

import { readFileSync } from "node:fs";
import { Decoder } from "../../extension_api/web/net/compact.js";

const pages = JSON.parse(readFileSync(0, "utf8")).map((messages) => {
  const decoder = new Decoder();
  return messages.map(({ text, hex }) =>
    decoder.read(text ?? new Uint8Array(Buffer.from(hex, "hex")).buffer),
  );
});
process.stdout.write(JSON.stringify(pages));
