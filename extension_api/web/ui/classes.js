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
  const buttons = (game.guide?.classes ?? []).map(({ id, name, sprite, hp, skills }, place) => {
    const label = `${type === "join" ? "Join as" : "Change to"} ${name}`;
    const props = {
      type: "button",
      title: `${hp} HP. ${skills.join(", ")}`,
      "aria-label": label,
      "aria-pressed": id === chosen,
      disabled: game.line !== "online",
      onclick: () => game.send(label, { type, class: id }),
    };
    return h("button", props, icon(art, art.spriteFor(sprite, "hero"), 40, DYES[place % DYES.length]), name);
  });
  return h("div.classes", {}, buttons);
}
