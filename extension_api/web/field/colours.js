// What a viewer's own colours come to.

import { LUMA_WEIGHTS, STEEL } from "../constants.js";

/** Red, green and blue from 0 to 1. @param {string} colour */
export const channels = (colour) =>
  [1, 3, 5].map((start) => Number.parseInt(colour.slice(start, start + 2), 16) / 255);

/** As #rrggbbaa, from red, green, blue and any alpha from 0 to 1. @param {number[]} parts */
export const spelt = (parts) =>
  `#${parts
    .map((part) =>
      Math.round(255 * part)
        .toString(16)
        .padStart(2, "0"),
    )
    .join("")}`;

/** @param {string} colour As #rrggbb. @param {number} alpha */
export const faded = (colour, alpha) => colour + spelt([Math.min(Math.max(alpha, 0), 1)]).slice(1);

/** As in overlay/art/legibility.py. @param {string} colour @param {number} least */
export function brightened(colour, least) {
  const hex = /^#[0-9a-f]{6}$/i.test(colour) ? colour.toLowerCase() : STEEL;
  const parts = channels(hex);
  const now = parts.reduce((sum, part, place) => sum + LUMA_WEIGHTS[place] * part, 0);
  if (now >= least) return hex;
  // Brighten before whitening, which keeps more of the hue.
  const gain = Math.min(least / Math.max(now, 0.01), 1 / Math.max(...parts, 0.01));
  const white = Math.max(0, (least - now * gain) / (1 - now * gain));
  return spelt(parts.map((part) => part * gain * (1 - white) + white));
}

/** CRC-32, as in overlay/art/outfits.py, so that a hero has the same face on stream. @param {string} userId */
export function complexionOf(userId) {
  let crc = ~0;
  for (const byte of new TextEncoder().encode(userId)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}
