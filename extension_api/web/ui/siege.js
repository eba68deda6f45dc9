// A siege's controls: one button for each crisis, and the relics.

import { drawWidgets } from "../hud/widgets.js";
import { capitalised } from "../words.js";
import { h } from "./dom.js";
import { entry, order, section } from "./parts.js";

/** @import { Art } from "../field/art.js" */
/** @import { Game } from "../game.js" */

/** @param {Game} game @param {HudChoice["kind"]} wanted */
const choicesOf = ({ hud }, wanted) => (hud.choices ?? []).filter(({ kind }) => kind === wanted);

/** @param {HudChoice} relic */
const inWords = ({ detail, price }) => capitalised(detail) + (price && `, but ${price}`);

/** What cannot wait for a tab: a crisis, an offer that this viewer has not voted on, or a siege's end. @param {Game} game @param {Art} art */
export function urgent(game, art) {
  const crises = choicesOf(game, "crisis").map(({ label, detail, command, widgets }) =>
    h(
      "div.crisis",
      {},
      game.fighter ? order(game, label, JSON.parse(command), { says: label }) : h("strong", {}, label),
      h("div.widgets", {}, h("small", {}, detail), drawWidgets(art, game.battle.nowMs, widgets, 0.8)),
    ),
  );
  if (crises.length) return h("div.urgent", { role: "alert" }, crises);
  const [offer, { card }] = [choicesOf(game, "offer"), game.hud];
  if (card?.in_lane && !offer.length) {
    const rows = [card.title, ...card.rows].map(({ left }) =>
      h("div.widgets", {}, drawWidgets(art, game.battle.nowMs, left, 0.8)),
    );
    return h("div.ending", {}, rows);
  }
  const hasVoted = offer.some((relic) => isPicked(game, relic));
  return (
    game.fighter &&
    offer.length > 0 &&
    !hasVoted &&
    h(
      "div.urgent",
      { role: "group", "aria-label": "Pick a relic" },
      h("strong", {}, "Pick a relic for this siege"),
      offer.map((relic) =>
        h("div.offer", {}, pickButton(game, relic, relic.label), h("small", {}, inWords(relic))),
      ),
    )
  );
}

/** A crisis is too long for a narrow field, so it is left to `urgent`. @param {HudPanel} panel */
export const isACrisis = ({ widgets }) =>
  widgets.some((widget) => widget.is === "meter" && widget.label === "The rally");

/** For the Town tab. @param {Game} game */
export function relicSections(game) {
  const offer = choicesOf(game, "offer").map((relic) => {
    const button = pickButton(game, relic, isPicked(game, relic) ? "Picked" : "Pick");
    return entry(
      relic.label,
      `${inWords(relic)} · ${relic.votes} ${relic.votes === 1 ? "vote" : "votes"}`,
      button,
    );
  });
  const held = choicesOf(game, "relic").map((relic) => entry(relic.label, inWords(relic), null));
  return [offer.length > 0 && section("Pick a relic", offer), held.length > 0 && section("Relics", held)];
}

/** @param {Game} game @param {HudChoice} relic */
const isPicked = ({ hero }, { label }) => hero?.pick === label;

/** @param {Game} game @param {HudChoice} relic @param {string} label */
const pickButton = (game, relic, label) =>
  order(game, label, JSON.parse(relic.command), {
    says: `Pick ${relic.label}`,
    pressed: isPicked(game, relic),
  });
