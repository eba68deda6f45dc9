// Notes where words were last drawn on a canvas, so that a test can find a monster by its number.

(() => {
  const drawing = CanvasRenderingContext2D.prototype;
  const { clearRect, fillText } = drawing;
  window.wordsDrawn = {};
  drawing.clearRect = function (...area) {
    window.wordsDrawn = {};
    clearRect.apply(this, area);
  };
  drawing.fillText = function (text, x, y) {
    // Damage is outlined and flies about; tags are not.
    if (this.canvas.isConnected && this.outlined !== text) window.wordsDrawn[text] = { x, y: y - 5 };
    this.outlined = null;
    fillText.call(this, text, x, y);
  };
  const { strokeText } = drawing;
  drawing.strokeText = function (text, x, y) {
    this.outlined = text;
    strokeText.call(this, text, x, y);
  };
})();
