// The overlay's palette, and what a viewer's own colours come to.

export const INK = "#1a1423";
export const SLATE = "#3a3652";
export const WHITE = "#fafaf2";
export const BONE = "#e6dcb8";
export const GOLD = "#ffd95a";
export const ORANGE = "#f08a2c";
export const RED = "#dc4040";
export const BLOOD = "#86243a";
export const SALMON = "#ff8f85";
export const LIME = "#b0e064";
export const GREEN = "#5fae45";
export const ICE = "#8fe3f0";
export const BLUE = "#4a8fe0";
export const TONES = { plain: WHITE, good: LIME, bad: SALMON };
const STEEL = "#bcc2d0";

/** A chat colour made at least this bright, from 0 to 1. @param {string} colour @param {number} least */
export function brightened(colour, least) {
  const hex = /^#[0-9a-f]{6}$/i.test(colour) ? colour : STEEL;
  const parts = [1, 3, 5].map((start) => Number.parseInt(hex.slice(start, start + 2), 16) / 255);
  const now = 0.299 * parts[0] + 0.587 * parts[1] + 0.114 * parts[2];
  if (now >= least) return hex;
  // Brighten before whitening, which keeps more of the hue.
  const gain = Math.min(least / Math.max(now, 0.01), 1 / Math.max(...parts, 0.01));
  const white = Math.max(0, (least - now * gain) / (1 - now * gain));
  return `rgb(${parts.map((part) => Math.round(255 * (part * gain * (1 - white) + white))).join()})`;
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
