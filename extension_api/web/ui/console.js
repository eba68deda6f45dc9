// The player's console: the field, the hotbar and the tabs. /play and the Extension both show it.

import { takePointer } from "../field/pointer.js";
import { FieldView } from "../field/view.js";
import { annals } from "./annals.js";
import { bookTab } from "./book.js";
import { classPicker } from "./classes.js";
import { h, render } from "./dom.js";
import { latestFate } from "./fates.js";
import { gearTab } from "./gear.js";
import { heroTab } from "./hero.js";
import { hotbar, vitals } from "./hotbar.js";
import { leadersTab } from "./leaders.js";
import { lookTab } from "./look.js";
import { ordersTab } from "./orders.js";
import { icon, note } from "./parts.js";
import { roomSections } from "./progress.js";
import { urgent } from "./siege.js";
import { banner, feed, outage, statusBar, stoppage, threats } from "./status.js";
import { townTab } from "./town.js";

/** @import { Art } from "../field/art.js" */
/** @import { Game } from "../game.js" */
/** @import { Child } from "./dom.js" */

// Quick enough for a smooth sweep on the hotbar.
const REDRAW_MS = 50;

const TAB_ICONS = {
  Field: "pennant",
  Orders: "effect.shield",
  Town: "castle",
  Gear: "chest",
  Hero: "helm",
  Look: "hat.crown",
  Top: "effect.holy",
};
// Of the Top tab, since a panel has no room for more tabs.
const PAGES = ["Heroes", "Chronicle", "Bestiary"];

/**
 * @param {HTMLElement} root @param {Game} game @param {Art} art
 * @param {{door: () => Child, hotkeys: boolean, account?: () => Child}} page `door` shows a viewer who is
 *   not yet known how to become so, and `account` ends the Hero tab.
 */
export function showConsole(root, game, art, { door, hotkeys, account }) {
  /** @type {FieldView | undefined} */
  let view;
  // Where there is room for both, the Field tab is hidden and stands for Orders.
  let tab = "Field";
  let page = PAGES[0];
  const leaders = leadersTab(game);
  const book = annals(game);
  const look = lookTab(game, art);

  const created = (/** @type {HTMLCanvasElement} */ canvas) => {
    view = new FieldView(canvas, game, art);

    takePointer(view, game);
  };

  /** @param {boolean} covered */
  function field(covered) {
    const whole = view?.camera.framing === "whole";
    const onclick = () => Object.assign(view?.camera ?? {}, { framing: whole ? "close" : "whole" });
    const trouble = outage(game);
    return h(
      "div.field",
      {},
      h("canvas", { role: "img", "aria-label": "The battlefield", created }),
      h(
        "button.zoom",
        { type: "button", title: "Show the whole field", "aria-pressed": whole, onclick },
        "Map",
      ),
      !covered &&
        (trouble
          ? h("p.outage", { role: "alert" }, trouble)
          : [threats(game, art), feed(game, 2), banner(game)]),
    );
  }

  function controls() {
    if (game.hero?.on_field) return [vitals(game, game.hero), hotbar(game, art, game.hero, hotkeys)];
    if (game.barred) return h("div.door", {}, note("You are watching. You cannot play in this channel."));
    if (game.you === "player") {
      // A page that was turned away does not know whether its hero is on the field.
      if (game.refusal) return null;
      return h("div.door", {}, h("h2", {}, "Pick a class to join"), classPicker(game, art, "join"));
    }
    return game.guide && h("div.door", {}, door());
  }

  function pages() {
    return PAGES.map((name) => {
      const onclick = () => {
        page = name;
        draw();
      };
      return h("button", { type: "button", "aria-pressed": name === page, onclick }, name);
    });
  }

  function sheet() {
    const { hero } = game;
    if (tab === "Top")
      return [
        h("div.choices", {}, pages()),
        page === "Heroes" ? leaders() : bookTab(game, art, book(), page),
      ].flat();
    if (tab === "Town") return [townTab(game, art), roomSections(game, book())].flat();
    if (!hero) return [...primer(game), tab === "Hero" && h("div", {}, account?.())];
    if (tab === "Look") return look(hero);
    if (tab === "Gear") return gearTab(game, art, hero, book());
    return tab === "Hero"
      ? [...heroTab(game, art, hero), h("div", {}, account?.())]
      : ordersTab(game, art, hero);
  }

  function draw() {
    if (!root.clientWidth) return;
    const fieldTabShows = Boolean(root.querySelector("[data-tab=Field]")?.clientWidth);
    const current = tab === "Field" && !fieldTabShows ? "Orders" : tab;
    const covered = fieldTabShows && tab !== "Field";
    const tabs = Object.entries(TAB_ICONS).map(([name, picture]) => {
      const onclick = () => {
        tab = name;
        draw();
      };
      const props = { type: "button", "data-tab": name, "aria-current": name === current, onclick };
      return h("button", props, icon(art, picture, 18), name);
    });
    render(
      root,
      h(
        "div.console",
        { "data-showing": tab },
        statusBar(game, art),
        field(covered),
        h(
          "div.controls",
          {},
          h("div", {}, covered && stoppage(game)),
          h("div", {}, urgent(game, art)),
          h("div", {}, controls()),
          latestFate(game, covered),
        ),
        h("nav.tabs", { "aria-label": "Panels" }, tabs),
        h(
          "div.sheet",
          { key: current, role: "region", "aria-label": current },
          current !== "Field" && sheet(),
        ),
      ),
    );
  }

  draw();
  setInterval(draw, REDRAW_MS);
}

/** @param {Game} game */
function primer(game) {
  if (game.barred) return [note("Only the Town and Top tabs have anything to show you.")];
  return [
    h("h2", {}, "Defend the keep"),
    note("Join, and your hero fights by itself and earns XP, gold and gear from every wave."),
    note("Tap a monster to attack it, or the ground to move. The field here is live, ahead of the video."),
  ];
}
