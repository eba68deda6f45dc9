// /overlay: the field for an OBS Browser Source, with no background and no controls.

import { loadArt } from "./field/art.js";
import { FieldView } from "./field/view.js";
import { Game } from "./game.js";
import { find, h, render } from "./ui/dom.js";
import { hint } from "./ui/hints.js";
import { materialIcon } from "./ui/parts.js";
import { banner, feed, statusBar, threat } from "./ui/status.js";

/** @import { Art } from "./field/art.js" */

const STREAM_WIDTH = 1280;
const asked = new URLSearchParams(location.search).get("layout") ?? "strip";
const game = new Game();
const [main, hud] = [find("main"), find("#hud")];

/** @param {Art} art */
function stockpile(art) {
  const town = game.battle.cast?.town;
  if (!town || game.battle.field?.status.phase === "wave") return null;
  const stock = town.materials.map((name) => h("span", {}, materialIcon(art, name), town.stock[name] ?? 0));
  return h("div.status", {}, stock, town.project && `${town.project} ${Math.floor(town.progress * 100)}%`);
}

/** The ballot in a break, else the zones. */
function menu() {
  const offers = game.battle.field?.status.phase === "break" ? (game.battle.cast?.town.offers ?? []) : [];
  const names = offers.slice(0, 4).map(({ id, votes }) => (votes ? `${id} (${votes})` : id));
  const [verb, words] = names.length ? ["vote", names] : ["goto", Object.keys(game.guide?.zones ?? {})];
  return h(
    "p",
    {},
    h("span", { "data-tone": "good" }, `${game.guide?.prefix}${verb}`),
    ` ${words.join(", ")}`,
  );
}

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
  render(
    hud,
    h("div.top", {}, statusBar(game, art), stockpile(art), threat(game, art)),
    feed(game, layout === "strip" ? 3 : 5),
    h("div.footer", {}, menu(), hint(game)),
    banner(game),
  );
}

if (asked === "strip" || asked === "arena") {
  game.watch(true);
  loadArt().then((art) => {
    const view = new FieldView(/** @type {HTMLCanvasElement} */ (find("canvas")), game, art);
    game.onChange(() => draw(art, view, asked));
  });
} else {
  render(document.body, h("p.outage", {}, "The address must end in /overlay or /overlay?layout=arena."));
}
