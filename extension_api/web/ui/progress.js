// Specs and mastery for the Hero tab, the forge and named pieces for the Gear tab, and rooms for the Town tab.

import { CLOTH_BRIGHTNESS } from "../constants.js";
import { brightened } from "../field/colours.js";
import { capitalised, listed } from "../words.js";
import { h } from "./dom.js";
import { choices, entry, icon, materialIcon, meter, note, order, scoreTable, section } from "./parts.js";

/** @import { Art } from "../field/art.js" */
/** @import { Game } from "../game.js" */

const SLOT_ICONS = { weapon: "sword.5", armour: "helm" };
const GIFTS = [100, 1000];
const DONORS_SHOWN = 10;

/** @param {Hero} hero @returns {Counts} */
const purseOf = (hero) => ({ gold: hero.gold, ...hero.materials, ...hero.progress?.materials });

/** @param {Game} game @param {Art} art @param {Hero} hero */
export function specSection(game, art, hero) {
  const { progress } = hero;
  const own = (game.guide?.specs ?? []).filter(({ of }) => of === (hero.next_class ?? hero.class));
  if (!progress || !own.length) return null;
  const dye = brightened(hero.look?.chat_colour ?? "", CLOTH_BRIGHTNESS);
  const rows = own.flatMap(({ id, name, does, sprite, level, skills }) => {
    const [isMine, isLocked, mastery] = [id === progress.spec, hero.level < level, progress.mastery[id]];
    const options = { pressed: isMine, disabled: isLocked, says: `Play as ${name}` };
    const button = order(
      game,
      isLocked ? `Level ${level}` : isMine ? "Chosen" : "Choose",
      { type: "spec", name: id },
      options,
    );
    return [
      entry(
        name,
        [h("div", {}, capitalised(does)), skills.join(", ")],
        button,
        icon(art, art.spriteFor(sprite, "hero"), 40, dye),
      ),
      mastery &&
        meter(
          `${name} mastery`,
          mastery.xp / mastery.needed,
          "violet",
          `Mastery ${mastery.rank}: ${mastery.needed - mastery.xp} XP to go`,
        ),
    ];
  });
  return section(
    "Spec",
    rows,
    note("Changing is free, and counts from the next wave. Mastery earns hats and titles."),
    progress.rested_xp > 0 && note(`You are rested: your next ${progress.rested_xp} XP are doubled.`),
  );
}

/** @param {Game} game @param {Art} art @param {Hero} hero @param {Chronicle | string} book */
export function forgeSection(game, art, hero, book) {
  const [purse, rooms] = [purseOf(hero), typeof book === "string" ? [] : book.rooms];
  const slots = (hero.progress?.forge ?? []).map(({ slot, level, gain, cost, room }) => {
    const lacking = rooms.find(({ id, built }) => id === room && !built);
    const short = Object.entries(cost).some(([name, count]) => (purse[name] ?? 0) < count);
    const price = lacking ? `Needs the town's ${lacking.name}` : listed(cost).join(", ") || "The highest";
    const options = { disabled: short || Boolean(lacking) || !cost.gold, says: `Forge ${slot}` };
    const command = /** @type {Command} */ ({ type: "forge", slot });
    const detail = [`${gain} each`, h("span.cost", { "data-short": short || Boolean(lacking) }, price)];
    const picture = icon(
      art,
      art.first(/** @type {Record<string, string>} */ (SLOT_ICONS)[slot] ?? "", "star"),
      28,
    );
    return entry(`${capitalised(slot)} +${level}`, detail, order(game, "Forge", command, options), picture);
  });
  const held = Object.entries(hero.progress?.materials ?? {}).map(([name, count]) =>
    h("span", {}, materialIcon(art, name), `${count} ${name}`),
  );
  return (
    slots.length > 0 &&
    section(
      "Forge",
      note("It never fails, and holds for whatever you wear."),
      slots,
      h("div.purse", {}, held),
    )
  );
}

/** @param {Game} game @param {Art} art @param {Hero} hero */
export function piecesSection(game, art, { progress }) {
  const all = game.guide?.pieces ?? [];
  if (!progress || !all.length) return null;
  const picture = (/** @type {string} */ name) => icon(art, art.first(`piece.${name}`, "chest"), 28);
  const owned = all
    .filter(({ id }) => progress.pieces.includes(id))
    .map(({ id, name, slot, does, icon: drawn }) => {
      const isWorn = progress.worn.includes(id);
      const options = { pressed: isWorn, disabled: isWorn, says: `Wear ${name}` };
      return entry(
        name,
        `${capitalised(does)} · ${slot}`,
        order(game, isWorn ? "Worn" : "Wear", { type: "equip", gear: id }, options),
        picture(drawn),
      );
    });
  const lacking = all.filter(({ id }) => !progress.pieces.includes(id));
  return section(
    "Named pieces",
    note(`You have ${owned.length} of ${all.length}. One for each slot is worn beside your gear.`),
    owned,
    lacking.length > 0 && [
      h(
        "div.unmet",
        {},
        lacking.map((it) => h("span", { title: `${it.boss} drops it` }, picture(it.icon))),
      ),
      note(`Bosses drop them. Your next is sure within ${progress.sure_in} that have one for you.`),
    ],
  );
}

/** @param {Game} game @param {Chronicle | string} book */
export function roomSections(game, book) {
  if (typeof book === "string" || !book.rooms.length) return [];
  const room = book.rooms.find(({ share }) => share !== null);
  const { hero } = game;
  const gold = GIFTS.map((amount) =>
    order(
      game,
      `${amount} gold`,
      { type: "donate", amount },
      { disabled: (hero?.gold ?? 0) < amount, says: `Donate ${amount} gold` },
    ),
  );
  const goods = Object.entries(hero?.materials ?? {}).map(([material, amount]) =>
    order(
      game,
      `${amount} ${material}`,
      { type: "donate", amount, material },
      { disabled: !amount, says: `Donate ${material}` },
    ),
  );
  const built = book.rooms
    .filter((it) => it.built)
    .map(({ name, built }) => (built > 1 ? `${name} ${built}` : name));
  return [
    section(
      "Rooms",
      room && [
        meter(room.name, room.share ?? 0, "blue", `${room.name} ${Math.floor((room.share ?? 0) * 100)}%`),
        note(
          `It brings ${room.does}. Every wave builds it, and ${book.room_needs} gold would finish it. A material counts as ${book.material_worth}.`,
        ),
        choices([...gold, ...goods]),
      ],
      built.length > 0 && note(`Built: ${built.join(", ")}.`),
    ),
    book.donors.length > 0 &&
      section("Donors", scoreTable(game, book.donors.slice(0, DONORS_SHOWN), "Given")),
  ];
}
