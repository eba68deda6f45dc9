// Lets a test hand a page its views and draw its frames, one at a time, on a clock of its own.

(() => {
  let [nowMs, waiting, socket] = [0, [], null];
  performance.now = () => nowMs;
  window.requestAnimationFrame = (draw) => waiting.push(draw);
  window.WebSocket = class extends WebSocket {
    constructor(address) {
      super(address);
      this.addEventListener("message", ({ data }) => {
        if (JSON.parse(data).type === "online") socket = this;
      });
    }
  };
  window.isReady = () => socket && waiting.length > 0;
  // A page's picture runs one frame behind, so the views come that long before they are drawn.
  window.show = (views, timeMs, frameMs) => {
    nowMs = timeMs - frameMs;
    for (const view of views) {
      socket.onmessage({ data: Uint8Array.from(atob(view), (byte) => byte.charCodeAt(0)).buffer });
    }
    nowMs = timeMs;
    for (const draw of waiting.splice(0)) draw(nowMs);
  };
  // The socket is silent, and the page must not give it up.
  const later = setTimeout;
  window.setTimeout = (action, delayMs) => (delayMs < 3000 ? later(action, delayMs) : 0);
})();
