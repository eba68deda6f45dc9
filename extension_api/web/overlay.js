// /overlay: the window's picture for an OBS Browser Source, with no background and no controls.

import { LAYOUTS, PLAIN_PICTURE } from "./constants.js";
import { loadArt } from "./field/art.js";
import { everyFrame } from "./field/frames.js";
import { Game } from "./game.js";
import { Composer } from "./stream/composer.js";
import { FONT } from "./stream/lettering.js";
import { find, h, render } from "./ui/dom.js";

const address = new URLSearchParams(location.search);
const [asked, sound] = [address.get("layout")?.toLowerCase(), address.get("sound")?.toLowerCase()];
const game = new Game();
const [main, words] = [find("main"), find("#hud")];

/** @param {unknown} name @returns {name is Layout} */
const isLayout = (name) => LAYOUTS.some((layout) => layout === name);

/** @param {Composer} composer @param {number} elapsedMs */
function draw(composer, elapsedMs) {
  const { field, cast } = game.battle;
  // A stream shows nothing rather than an error.
  main.hidden = game.line !== "online" || !field || Boolean(field.status.hidden);
  if (game.line !== "online" || !field) return;
  const picture = { ...PLAIN_PICTURE, ...cast?.picture, ...(sound && { sound: sound === "on" }) };
  // A moderator's choice comes first.
  const layout = [field.status.layout, asked, picture.usual_layout].find(isLayout) ?? "strip";
  main.dataset.layout = layout;
  composer.draw(field, layout, picture, elapsedMs / 1000);
  transcribe(composer.writer.written);
}

/** The picture's words as text, for whatever cannot read a canvas. @param {[string, string][]} written */
function transcribe(written) {
  if (words.textContent === written.map(([text]) => text).join("")) return;
  render(
    words,
    written.map(([text, color]) => h("span", { style: { color } }, text)),
  );
}

/** The streamer's sprites change only while the game is away for a moment. */
async function reloadWithNewArt() {
  const version = () =>
    fetch("web/atlas.png", { method: "HEAD" }).then(
      (answer) => answer.ok && answer.headers.get("ETag"),
      () => null,
    );
  let [loaded, wasAway] = [await version(), false];
  setInterval(async () => {
    const isBack = wasAway && game.line === "online";
    wasAway = game.line !== "online";
    const now = isBack && (await version());
    if (now && loaded && now !== loaded) location.reload();
    loaded ||= now;
  }, 100);
}

/** @param {string} text */
const complain = (text) => render(document.body, h("p.outage", {}, text));

if (asked !== undefined && !isLayout(asked)) {
  complain(
    "The address must end in /overlay, /overlay?layout=lane, /overlay?layout=strip or /overlay?layout=arena.",
  );
} else if (sound !== undefined && sound !== "on" && sound !== "off") {
  complain("The address can hold sound=on or sound=off.");
} else {
  game.watch(true);
  navigator.serviceWorker?.register("web/overlay_worker.js", { scope: "overlay" }).catch(() => {});
  // Text is measured once, so the font must be there first. A game that served the art serves that too.
  loadArt().then(async (art) => {
    await document.fonts.load(FONT).catch(() => location.reload());
    const composer = new Composer(/** @type {HTMLCanvasElement} */ (find("canvas")), game, art);
    everyFrame((elapsedMs) => draw(composer, elapsedMs));
    reloadWithNewArt();
  });
}
