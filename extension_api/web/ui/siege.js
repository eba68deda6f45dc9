// A siege's controls: one button for each crisis, the relics and the vote on regions.

import { drawWidgets } from "../hud/widgets.js";
import { capitalised } from "../words.js";
import { h } from "./dom.js";
import { entry, order, section } from "./parts.js";

/** @import { Art } from "../field/art.js" */
/** @import { Game } from "../game.js" */

/** @param {Game} game @param {HudChoice["kind"]} wanted */
const choicesOf = ({ hud }, wanted) => (hud.choices ?? []).filter(({ kind }) => kind === wanted);

/** @param {HudChoice} relic */
const inWords = ({ kind, detail, price }) =>
  capitalised(detail) + (price && (kind === "region" ? `. Gives ${price}` : `, but ${price}`));

/** The relics or else the regions that are on offer, and what to call them. @param {Game} game */
function offerOf(game) {
  const regions = choicesOf(game, "region");
  return regions.length
    ? { offer: regions, title: "Pick a region" }
    : { offer: choicesOf(game, "offer"), title: "Pick a relic" };
}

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
  const [{ offer, title }, { card }] = [offerOf(game), game.hud];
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
      { role: "group", "aria-label": title },
      h("strong", {}, `${title} for ${offer[0].kind === "region" ? "the next" : "this"} siege`),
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
  const { offer: open, title } = offerOf(game);
  const offer = open.map((relic) => {
    const button = pickButton(game, relic, isPicked(game, relic) ? "Picked" : "Pick");
    return entry(
      relic.label,
      `${inWords(relic)} · ${relic.votes} ${relic.votes === 1 ? "vote" : "votes"}`,
      button,
    );
  });
  const held = choicesOf(game, "relic").map((relic) => entry(relic.label, inWords(relic), null));
  return [offer.length > 0 && section(title, offer), held.length > 0 && section("Relics", held)];
}

/** @param {Game} game @param {HudChoice} relic */
const isPicked = ({ hero }, { label }) => hero?.pick === label;

/** @param {Game} game @param {HudChoice} relic @param {string} label */
const pickButton = (game, relic, label) =>
  order(game, label, JSON.parse(relic.command), {
    says: `Pick ${relic.label}`,
    pressed: isPicked(game, relic),
  });
