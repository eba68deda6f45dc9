// Two pages of the Top tab: the chronicle, with quests, the season and records, and the bestiary.

import { capitalised } from "../words.js";
import { h } from "./dom.js";
import { entry, icon, materialIcon, meter, note, scoreTable, section } from "./parts.js";

/** @import { Art } from "../field/art.js" */
/** @import { Game } from "../game.js" */

/** @param {Game} game @param {Art} art @param {Chronicle | string} book @param {string} page */
export function bookTab(game, art, book, page) {
  if (typeof book === "string") return note(book);
  return page === "Bestiary" ? bestiary(art, book) : chronicle(game, art, book);
}

/** @param {Game} game @param {Art} art @param {Chronicle} book */
function chronicle(game, art, book) {
  const { quests, nemesis } = book;
  const records = Object.entries(book.records).map(([deed, { shown_name, points }]) =>
    entry(`Most ${deed} in a wave`, shown_name, h("b.figure", {}, points.toLocaleString("en"))),
  );
  return [
    section(
      "Quests",
      quests.map(({ does, done, needed }) =>
        meter(does, done / needed, done < needed ? "blue" : "green", `${does}: ${done}/${needed}`),
      ),
      note(
        quests.length
          ? "Everyone in the finishing wave is paid. The next stream has new ones."
          : "They come with the first wave.",
      ),
    ),
    nemesis &&
      section(
        "Nemesis",
        entry(
          nemesis.name,
          `Returns at wave ${nemesis.wave}. The bounty is ${nemesis.bounty} gold each.`,
          null,
          icon(art, art.spriteFor(nemesis.sprite, "boss"), 48),
        ),
      ),
    season(game, art, book),
    section(
      "Records",
      records,
      note(`Sieges won: ${book.sieges_won}. The highest peril open: ${book.highest_peril}.`),
    ),
  ];
}

/** @param {Art} art @param {Chronicle} book */
function bestiary(art, book) {
  return [
    ...book.regions.map((it) => region(art, it)),
    section(
      "Elites",
      note(`The town has met ${book.affixes.length} of ${book.affixes_in_all}.`),
      book.affixes.map(({ name, does, visual }) =>
        entry(name, capitalised(does), null, icon(art, art.effect(visual).cell, 28)),
      ),
    ),
  ];
}

/** @param {Game} game @param {Art} art @param {Chronicle} book */
function season(game, art, { season, ladder }) {
  if (!season) return null;
  const deed = `season.${season.id}`;
  const hat = game.guide?.looks?.find(({ part, needs }) => part === "hat" && needs?.[deed]);
  const [points, needed] = [game.hero?.look?.deeds[deed] ?? 0, hat?.needs?.[deed] ?? 0];
  const rule = capitalised(season.does) + (season.price && `, but ${season.price}`);
  return section(
    season.name,
    note(`${rule}. ${season.days_left} ${season.days_left === 1 ? "day" : "days"} left.`),
    hat &&
      entry(
        hat.name,
        points < needed ? `Won waves earn it: ${points} of ${needed} points` : "Yours, in the Look tab",
        null,
        icon(art, art.first(`hat.${hat.value}`, "hat.cap"), 32),
      ),
    ladder.length ? scoreTable(game, ladder, "Points") : note("Win a wave to start the ladder."),
  );
}

/** A monster that the town has not met is only a shape. @param {Art} art @param {Schemas["RegionInfo"]} region */
function region(art, { name, does, material, first_peril, open, monsters }) {
  const picture = (/** @type {Schemas["Beast"]} */ { sprite, boss }) =>
    icon(art, art.spriteFor(sprite, boss ? "boss" : "monster"), 40);
  const met = monsters
    .filter((it) => it.name)
    .map((it) => {
      const facts = [capitalised(it.does ?? ""), it.tags?.join(", ")].filter(Boolean).join(" · ");
      return entry(it.name, facts, h("small.figure", {}, `beaten ${it.beaten}`), picture(it));
    });
  const unmet = monsters.filter((it) => !it.name);
  const where = `${capitalised(does)}. It gives ${material}.${open ? "" : ` It opens at peril ${first_peril}.`}`;
  return section(
    name,
    entry(`${met.length} of ${monsters.length} met`, where, null, materialIcon(art, material)),
    met,
    unmet.length > 0 &&
      h("div.unmet", { role: "img", "aria-label": `${unmet.length} not yet met` }, unmet.map(picture)),
  );
}
