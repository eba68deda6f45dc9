// The Gear tab: the bag, the forge and the shop, each piece set against what is worn.

import { listed } from "../words.js";
import { h } from "./dom.js";
import { choices, entry, icon, note, order, section } from "./parts.js";
import { forgeSection, piecesSection } from "./progress.js";

/** @import { Art } from "../field/art.js" */
/** @import { Game } from "../game.js" */

/** @type {[keyof Stats, string][]} */
const STATS = [
  ["power", "power"],
  ["hp", "health"],
  ["crit", "crit"],
  ["block", "block"],
];

const OBSTACLES = { owned: "Owned", belt_full: "Belt full", bag_full: "Bag full" };

/** Each stat's gain or loss. @param {Stats} stats @param {Stats} [against] */
function changes(stats, against) {
  return STATS.flatMap(([stat, name]) => {
    const percent = Math.round((stats[stat] - (against?.[stat] ?? 0)) * 1000) / 10;
    const tone = percent > 0 ? "good" : "bad";
    return percent
      ? h("span.change", { "data-tone": tone }, `${percent > 0 ? "+" : ""}${percent}% ${name} `)
      : [];
  });
}

/** @param {Hero} hero @param {string | null} slot @param {Stats} stats */
function compared(hero, slot, stats) {
  const worn = hero.bag.find((piece) => piece.equipped && piece.slot === slot);
  const differences = changes(stats, worn?.stats);
  if (!worn) return differences;
  return differences.length ? [...differences, "against what you wear"] : ["The same as what you wear"];
}

/** @param {Art} art @param {string | null} slot @param {number} tier */
const gearIcon = (art, slot, tier) =>
  icon(art, art.first(...({ weapon: [`sword.${tier}`], armour: ["helm"] }[slot ?? ""] ?? []), "star"), 28);

/** @param {Game} game @param {Art} art @param {Hero} hero @param {Chronicle | string} book */
export function gearTab(game, art, hero, book) {
  const bag = hero.bag.map(({ number, name, slot, tier, equipped, stats }) => {
    const title = h("span", { style: { color: art.index.rarities[tier - 1] } }, name);
    const options = {
      pressed: equipped,
      // Gear with no slot is from content that this town lacks.
      disabled: equipped || !slot,
      says: equipped ? `${name} is worn` : `Equip ${name}`,
    };
    const action = order(game, equipped ? "Worn" : "Equip", { type: "equip", number }, options);
    return entry(
      title,
      equipped ? changes(stats) : compared(hero, slot, stats),
      action,
      gearIcon(art, slot, tier),
    );
  });
  const wares = (game.guide?.shop ?? []).map(({ id, name, about, price, materials, slot, stats }) => {
    const short =
      hero.gold < price || Object.entries(materials).some(([m, count]) => (hero.materials[m] ?? 0) < count);
    const item = hero.items.find((button) => button.id === id);
    const cost = h("span.cost", { "data-short": short }, [`${price} gold`, ...listed(materials)].join(", "));
    const obstacle = hero.cannot_buy?.[id];
    const options = { disabled: short || Boolean(obstacle), says: `Buy ${name}` };
    const action = order(game, obstacle ? OBSTACLES[obstacle] : "Buy", { type: "buy", ware: id }, options);
    const picture = item ? icon(art, art.effect(item.visual).cell, 28) : gearIcon(art, slot, 1);
    const title = item?.count ? `${name} ×${item.count}` : name;
    return entry(title, [...(stats ? compared(hero, slot, stats) : [about]), cost], action, picture);
  });
  /** @type {Command} */
  const auto = { type: "auto-equip", on: !hero.auto_equip };
  const room = game.guide?.bag_size;
  return [
    section(
      "Bag",
      room && bag.length >= room
        ? h("p.warning", {}, "Your bag is full. New gear sells your poorest spare.")
        : null,
      h("div", {}, bag.length ? bag : note("Empty. Waves drop gear, and the shop sells it.")),
      choices(
        order(game, `Auto-equip: ${hero.auto_equip ? "on" : "off"}`, auto, { pressed: hero.auto_equip }),
      ),
      note("New gear counts from the next wave."),
    ),
    forgeSection(game, art, hero, book),
    section("Shop", note(`You have ${[`${hero.gold} gold`, ...listed(hero.materials)].join(", ")}.`), wares),
    piecesSection(game, art, hero),
  ];
}
