// The Orders tab: whom to fight, where to stand, and what was asked lately.

import { Mark } from "../constants.js";
import { capitalised } from "../words.js";
import { h } from "./dom.js";
import { fateLine } from "./fates.js";
import { queued } from "./hotbar.js";
import { choices, icon, note, order, section } from "./parts.js";
import { POLICIES, tactics } from "./tactics.js";

/** @import { Art } from "../field/art.js" */
/** @import { Game } from "../game.js" */

const MOST_LISTED = 6;

/** @param {Game} game @param {Art} art @param {Hero} hero */
export function ordersTab(game, art, hero) {
  const policies = POLICIES.map(([policy, label]) =>
    order(game, label, { type: "attack", policy }, { pressed: hero.policy === policy }),
  );
  const zones = Object.keys(game.guide?.zones ?? {}).map((place) =>
    order(game, capitalised(place), { type: "goto", place }, { says: `Go to ${place}` }),
  );
  const stances = /** @type {const} */ (["normal", "siege"]).map((name) =>
    order(
      game,
      capitalised(name),
      { type: "stance", name },
      { pressed: hero.stance === name, says: `${capitalised(name)} stance` },
    ),
  );
  const canSiege = game.guide?.classes.find(({ id }) => id === (hero.next_class ?? hero.class))?.can_siege;
  // The field knows when an order has run its course, and when a tactic has given one.
  const marks = game.battle.units.get(hero.unit ?? -1)?.marks ?? 0;
  const automatic = hero.on_field && !hero.policy && !(marks & Mark.OWN_ORDER) && hero.order !== "stop";
  return [
    !hero.on_field && note("Join to give orders. Your tactics and stance are kept until then."),
    section(
      "Target",
      choices(
        order(game, "Automatic", { type: "attack" }, { pressed: automatic }),
        policies,
        order(game, "Why this?", { type: "why" }),
      ),
    ),
    section(
      "Move",
      choices(zones, order(game, "Hold", { type: "hold" }), order(game, "Stop", { type: "stop" })),
      hero.order && note(`Last order: ${hero.order}`),
    ),
    section(
      "Stance",
      canSiege
        ? [choices(stances), note("Siege reaches farther and moves slowly.")]
        : note("This class has one stance."),
    ),
    tactics(game, hero),
    section(
      "Queue",
      note(
        queued(hero).join(", then ") ||
          "Nothing waits. A skill that you press goes ahead of your hero's own choice.",
      ),
    ),
    section(
      "Lately",
      game.fates.length ? h("div", {}, game.fates.map(fateLine)) : note("Your commands show here."),
    ),
    section("Monsters", monsters(game, art)),
  ];
}

/** The field's targets as buttons, for those who use no pointer. @param {Game} game @param {Art} art */
function monsters(game, art) {
  const target = game.battle.targetOf(game.hero);
  const foes = game.battle.foes.sort((a, b) => a.id - b.id).slice(0, MOST_LISTED);
  const buttons = foes.map(({ look, number }) => {
    const picture = icon(art, art.spriteFor(look.sprite, look.role), 28);
    const options = {
      picture,
      says: `Attack ${look.name} ${number}`,
      pressed: number === target?.number,
      disabled: look.flying && game.hero?.hits_flyers === false,
    };
    return order(game, `${number}`, { type: "attack", target: number }, options);
  });
  return foes.length ? choices(buttons) : note("None on the field.");
}
