// When a canvas is drawn.

// About 30 frames a second: the same machine is playing or encoding video.
const FRAME_MS = 28;

/** @param {(elapsedMs: number) => void} draw */
export function everyFrame(draw) {
  let drawnAt = 0;
  const onFrame = (/** @type {number} */ time) => {
    requestAnimationFrame(onFrame);
    const elapsedMs = time - drawnAt;
    if (elapsedMs < FRAME_MS) return;
    drawnAt = time;
    draw(elapsedMs);
  };
  requestAnimationFrame(onFrame);
}
