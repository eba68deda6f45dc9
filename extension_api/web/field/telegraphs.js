// Warnings of a boss's attack: a circle that fills as the blow nears. As in overlay/view/field/telegraphs.py.

import { GOLD, INK, RED, TELEGRAPHS } from "../constants.js";
import { box, circle, clamp } from "./shapes.js";

/** @param {Stage} stage @param {number} radius */
const isFilled = ({ camera }, radius) =>
  !("layout" in camera && camera.layout === "lane") || radius <= TELEGRAPHS.LARGEST_FILLED;

/** @param {Stage} stage */
export function paintDangers(stage) {
  for (const { at, radius, began_ms, lands_ms } of stage.battle.field?.dangers ?? []) {
    if (!isFilled(stage, radius)) continue;
    const share = (stage.nowMs - began_ms) / Math.max(lands_ms - began_ms, 1);
    circle(stage, "disc", at, radius, RED, 0.25);
    circle(stage, "disc", at, radius * clamp(share, 0, 1), RED, 0.4);
  }
}

/** They go over a crowd, which hides the ground that it stands on, and under a party. @param {Stage} stage */
export function paintRims(stage) {
  const { pen, camera, nowMs } = stage;
  for (const { at, radius, lands_ms } of stage.battle.field?.dangers ?? []) {
    // A dot every three points, where the circle is widest.
    const around = radius * Math.max(Math.abs(camera.across), camera.down) * 2 * Math.PI;
    const count = Math.floor(clamp(around / 3, 48, 480));
    const dots = Array.from({ length: count }, (_, dot) => {
      const angle = (dot * 2 * Math.PI) / count;
      return camera.toScreen([at[0] + Math.cos(angle) * radius, at[1] + Math.sin(angle) * radius]);
    });
    const turned = nowMs / (lands_ms - nowMs < TELEGRAPHS.URGENT_MS ? 300 : 900);
    if (isFilled(stage, radius)) circle(stage, "disc", at, radius, RED, stage.isThrong ? 0.2 : 0.1);
    for (const [x, y] of dots) box(pen, INK, x - 3, y - 3, 6, 6);
    for (const [dot, [x, y]] of dots.entries()) {
      const stripe = Math.floor(2 * ((dot * TELEGRAPHS.STRIPES) / count + turned));
      box(pen, stripe % 2 ? GOLD : RED, x - 2, y - 2, 4, 4);
    }
  }
}
