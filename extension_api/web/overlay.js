// /overlay: the field for an OBS Browser Source, with no background and no controls.

import { loadArt } from "./field/art.js";
import { FieldView } from "./field/view.js";
import { Game } from "./game.js";
import { streamHud } from "./hud/layout.js";
import { find, h, render } from "./ui/dom.js";
import { banner, feed } from "./ui/status.js";

/** @import { Art } from "./field/art.js" */

const STREAM_WIDTH = 1280;
const asked = new URLSearchParams(location.search).get("layout") ?? "strip";
const game = new Game();
const [main, hud] = [find("main"), find("#hud")];

/** @param {Art} art @param {FieldView} view @param {"strip" | "arena"} ownLayout */
function draw(art, view, ownLayout) {
  const status = game.battle.field?.status;
  // Moderators can hide the game, or change its layout.
  const layout = status?.layout || ownLayout;
  main.dataset.layout = view.camera.framing = layout;
  // A stream shows nothing rather than an error.
  main.hidden = game.line !== "online" || !status || Boolean(status.hidden);
  // The panels are laid out 1280 wide, like the field, and scaled to the source.
  const scale = innerWidth / STREAM_WIDTH;
  Object.assign(hud.style, { transform: `scale(${scale})`, height: `${innerHeight / scale}px` });
  hud.style.setProperty("--ceiling", `${view.camera.ceiling + (layout === "strip" ? 2 : 8)}px`);
  const news = banner(game);
  render(
    hud,
    streamHud(game, art, view.camera, layout, Boolean(news)),
    feed(game, layout === "strip" ? 3 : 5),
    news,
  );
}

if (asked === "strip" || asked === "arena") {
  game.watch(true);
  loadArt().then((art) => {
    const view = new FieldView(/** @type {HTMLCanvasElement} */ (find("canvas")), game, art);
    const redraw = () => draw(art, view, asked);
    game.onChange(redraw);
    // Signs and zones follow the field, which takes its size a moment after a change.
    view.onResize = redraw;
    redraw();
  });
} else {
  render(document.body, h("p.outage", {}, "The address must end in /overlay or /overlay?layout=arena."));
}
