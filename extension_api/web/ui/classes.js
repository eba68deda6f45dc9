// Picking a class, to join as or to change to.

import { BLUE, GOLD, GREEN, RED, VIOLET } from "../constants.js";
import { h } from "./dom.js";
import { icon } from "./parts.js";

/** @import { Art } from "../field/art.js" */
/** @import { Game } from "../game.js" */

const DYES = [RED, VIOLET, GREEN, BLUE, GOLD];

/** @param {Game} game @param {Art} art @param {"join" | "class"} type */
export function classPicker(game, art, type) {
  const chosen = game.hero?.next_class ?? game.hero?.class;
  const buttons = (game.guide?.classes ?? []).map(({ id, name, sprite, hp, skills, about }, place) => {
    const label = `${type === "join" ? "Join as" : "Change to"} ${name}`;
    const props = {
      type: "button",
      title: `${hp} HP. ${skills.join(", ")}`,
      "aria-label": label,
      "aria-description": about,
      "aria-pressed": id === chosen,
      disabled: game.line !== "online",
      onclick: () => game.send(label, { type, class: id }),
    };
    const picture = icon(art, art.spriteFor(sprite, "hero"), 40, DYES[place % DYES.length]);
    return h("button", props, picture, name, about && h("small", {}, about));
  });
  return h("div.classes", {}, buttons);
}
