// How a hero acts out an emote, as in overlay/view/field/emotes.py and poses.py.

export const EMOTE_MS = 3600;
const BEAT_MS = 600;
/** Where its sign goes, from the feet, in the art's pixels. @type {Point} */
export const SIGN_AT = [15, -7];

/**
 * In place of the posture of what it is doing. Lengths are in the art's pixels, for a hero who faces right.
 * @param {string} kind @param {number} nowMs
 */
export function emotePosture(kind, nowMs) {
  const [wave, dance, clap] = ["wave", "dance", "clap"].map((name) => Number(name === kind));
  const sway = Math.sin((nowMs / BEAT_MS) * 2 * Math.PI);
  return {
    lunge: 2 * dance * sway,
    hop: (3 * dance + clap) * Math.abs(sway),
    stretch: 1 + 0.04 * wave - 0.1 * clap * (1 - Math.abs(sway)),
    topple: (0.2 * dance + 0.06 * wave) * sway,
    opacity: 1,
    swing: 0.2 + 0.6 * (wave + dance) * sway,
    handLift: 3 * (wave + dance),
  };
}

/** The cell of its sign. @param {string} kind @param {number} nowMs */
export const emoteSign = (kind, nowMs) => `emote.${kind}${nowMs % BEAT_MS >= BEAT_MS / 2 ? ".step" : ""}`;
