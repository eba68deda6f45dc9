// The Look tab: a preview, the emotes, and a button for each choice. What is not theirs yet can be tried on.

import { EMOTE_MS } from "../field/emotes.js";
import { capitalised } from "../words.js";
import { h } from "./dom.js";
import { choices, note, order, section } from "./parts.js";
import { portrait, preview, sitterOf } from "./portrait.js";

/** @import { Art } from "../field/art.js" */
/** @import { Game } from "../game.js" */
/** @import { Worn } from "./portrait.js" */

/** @typedef {Schemas["LookChoice"]} Choice */
/** @typedef {Choice["part"]} Part */

/** @type {("wave" | "dance" | "clap")[]} */
const EMOTES = ["wave", "dance", "clap"];
// As the game's own limit.
const EMOTE_EVERY_MS = 5000;
/** @type {[Part, string][]} */
const SECTIONS = [
  ["hat", "Hat"],
  ["haircut", "Haircut"],
  ["hair", "Hair"],
  ["skin", "Skin"],
  ["colour", "Clothes"],
  ["title", "Title"],
];

/** From 0 to 1, where its needs are met. @param {Hero} hero @param {Choice} choice */
function progress(hero, { needs = {} }) {
  /** @type {Counts} */
  const done = { ...hero.look?.deeds, level: hero.level };
  return Math.min(1, ...Object.entries(needs).map(([deed, count]) => (done[deed] ?? 0) / count));
}

/** @param {Hero} hero @param {Choice} choice */
const isOwned = (hero, choice) =>
  hero.look?.bought[choice.part]?.includes(choice.id) || (!choice.price && progress(hero, choice) === 1);

/** What the game makes of one more choice. @param {Worn} worn @param {Part} part @param {string} id @returns {Worn} */
const wearing = (worn, part, id) => ({ ...(part === "haircut" && { hat: "none" }), ...worn, [part]: id });

/** @param {Game} game @param {Art} art */
export function lookTab(game, art) {
  /** @type {Choice | null} */
  let trying = null;
  let emote = { kind: "", sinceMs: Number.NEGATIVE_INFINITY };

  /** @param {Hero} hero @param {Choice} choice */
  function offer(hero, choice) {
    const { part, id, name, price = 0 } = choice;
    const share = progress(hero, choice);
    if (share < 1) {
      const cost = price ? `, and pay ${price} gold` : "";
      return note(`${name}: ${choice.needs_in_words}${cost}. You are ${Math.floor(share * 100)}% there.`);
    }
    if (hero.gold < price) return note(`${name} costs ${price} gold. You have ${hero.gold}.`);
    return order(
      game,
      `Buy for ${price} gold`,
      { type: "look", [part]: id, buy: true },
      { says: `Buy ${name}` },
    );
  }

  function emotes() {
    const disabled = !game.fighter?.hp || performance.now() - emote.sinceMs < EMOTE_EVERY_MS;
    return EMOTES.map((kind) => {
      const onclick = () => {
        emote = { kind, sinceMs: performance.now() };
        game.send(capitalised(kind), { type: kind });
      };
      return h("button", { type: "button", disabled, onclick }, capitalised(kind));
    });
  }

  /** @param {Hero} hero @param {Worn} worn */
  function mirror(hero, worn) {
    const shown = trying ? wearing(worn, trying.part, trying.id) : worn;
    const title = game.guide?.looks?.find(({ part, id }) => part === "title" && id === shown.title)?.name;
    const acting = performance.now() - emote.sinceMs < EMOTE_MS ? emote.kind : "";
    return h(
      "div.mirror",
      {},
      preview(art, sitterOf(game, art, hero, shown), acting),
      h(
        "div",
        {},
        h("b", {}, hero.name, title && ` ${title}`),
        h("small.cost", {}, `${hero.gold} gold`),
        trying ? offer(hero, trying) : choices(emotes()),
      ),
    );
  }

  /** @param {Hero} hero @param {Worn} worn @param {Choice} choice */
  function choiceButton(hero, worn, choice) {
    const { part, id, name, price, value } = choice;
    const owned = isOwned(hero, choice);
    const label = `${capitalised(part)}: ${name}`;
    const onclick = () => {
      trying = owned || trying === choice ? null : choice;
      if (owned) game.send("Look", { type: "look", [part]: id });
    };
    const props = {
      type: "button",
      title: name,
      "aria-label": label,
      "aria-pressed": (worn[part] ?? "default") === id,
      "data-trying": trying === choice,
      disabled: game.line !== "online",
      onclick,
    };
    const tag =
      !owned &&
      h(
        "small",
        { "data-short": progress(hero, choice) < 1 || hero.gold < (price ?? 0) },
        progress(hero, choice) < 1 ? "earn" : `${price}g`,
      );
    if (part === "title") return h("button", props, name, tag);
    if (part === "hat" || part === "haircut") {
      const tried = part === "hat" ? wearing(worn, part, id) : { ...worn, hat: "none", haircut: id };
      return h("button", props, portrait(art, sitterOf(game, art, hero, tried), 48), tag);
    }
    return h("button", props, value ? h("span.swatch", { style: { background: value } }) : "Own");
  }

  /** @param {Hero} hero */
  return (hero) => {
    const [all, worn] = [game.guide?.looks ?? [], hero.look?.worn ?? {}];
    if (trying && isOwned(hero, trying)) trying = null;
    const sections = SECTIONS.map(([part, title]) => {
      const offered = all.filter((choice) => choice.part === part);
      const buttons = [...plainChoices(part), ...offered].map((choice) => choiceButton(hero, worn, choice));
      return offered.length > 0 && section(title, h("div.looks", { "data-part": part }, buttons));
    });
    const presets = choices(
      order(game, "Surprise me", { type: "look", preset: "random" }),
      order(game, "Start over", { type: "look", preset: "reset" }),
    );
    return [mirror(hero, worn), ...sections, presets];
  };
}

/** The ways to choose nothing. @param {Part} part @returns {Choice[]} */
function plainChoices(part) {
  /** @type {Record<string, Record<string, string>>} */
  const names = { hat: { default: "your class's", none: "none" }, haircut: {}, title: { default: "None" } };
  return Object.entries(names[part] ?? { default: "your own" }).map(([id, name]) => ({
    part,
    id,
    name,
    value: "",
    price: 0,
    needs: {},
    needs_in_words: "",
  }));
}
