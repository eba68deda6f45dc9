// How a walker moves through each pose, as in overlay/view/field/poses.py.

import { POSES, Pose } from "../constants.js";
import { emotePosture } from "./emotes.js";
import { clamp } from "./shapes.js";

const { FALL_MS, TOOL_STROKE_MS, STRIKE_MS, WINDUP_MS, STEP_MS } = POSES;

/** For one who faces right. Lengths are in the art's pixels. @param {number} pose @param {number} ageMs */
export function postureOf(pose, ageMs) {
  const age = Math.floor(clamp(ageMs, 0, FALL_MS) / STEP_MS) * STEP_MS;
  let windup = pose === Pose.WINDUP ? Math.min(age / WINDUP_MS, 1) : 0;
  let strike = pose === Pose.STRIKE ? clamp(1.4 - (1.4 * age) / STRIKE_MS, 0, 1) : 0;
  const cast = pose === Pose.CAST ? Math.min(age / 120, 1) : 0;
  const fall = pose === Pose.DEAD ? age / FALL_MS : 0;
  if (pose === Pose.WORK) {
    const stroke = (age / TOOL_STROKE_MS) % 1;
    if (stroke < 0.6) windup = stroke / 0.6;
    else strike = (1 - stroke) * 2.2;
  }
  return {
    lunge: 3 * strike - 1.5 * windup,
    hop: 1.5 * cast,
    stretch: 1 - 0.08 * windup + 0.06 * cast,
    topple: (-Math.min(fall * 3, 1) * Math.PI) / 2,
    opacity: Math.min(2.5 - 2.5 * fall, 1),
    swing: 0.2 + 1.6 * strike - 1.2 * windup - 0.2 * cast,
    handLift: 3 * cast + windup,
  };
}

/** With its breath and its stride. @param {Unit} unit @param {number} nowMs @param {string} [emote] */
export function stanceOf({ id, pose, poseSinceMs, look }, nowMs, emote) {
  // Offset by id, or the whole army marches in step.
  const clock = Math.round(nowMs) + ((id * 137) & 1023);
  const posture = emote
    ? emotePosture(emote, nowMs)
    : postureOf(pose, pose === Pose.WORK ? clock % TOOL_STROKE_MS : nowMs - poseSinceMs);
  const onBeat = (/** @type {number} */ beatMs) => Math.floor(clock / beatMs) % 2 === 1;
  const stepping = pose !== Pose.DEAD && (pose === Pose.WALK || look.flying) && onBeat(POSES.STRIDE_MS);
  if (pose === Pose.IDLE && !emote && onBeat(POSES.BREATH_MS)) posture.stretch -= 0.04;
  return { ...posture, hop: posture.hop + Number(stepping), stepping, emoting: Boolean(emote) };
}
