// Keys for /play. Twitch forbids shortcuts in an Extension, so its zip leaves this file out.

import { KEYS, press } from "./hotbar.js";

/** @type {Record<string, [string, Command]>} */
const ORDERS = {
  A: ["Automatic", { type: "attack" }],
  H: ["Hold", { type: "hold" }],
  S: ["Stop", { type: "stop" }],
};

/** @param {import("../game.js").Game} game */
export function takeHotkeys(game) {
  addEventListener("keydown", (event) => {
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (modified || event.repeat || event.target instanceof HTMLSelectElement || !game.fighter) return;
    // A key that types no Latin letter or digit, as on a French or Russian layout, goes by its place.
    const key = /^[a-z0-9]$/i.test(event.key)
      ? event.key.toUpperCase()
      : event.code.replace(/^(Digit|Key)/, "");
    if (key.length !== 1) return;
    if (key in ORDERS) game.send(...ORDERS[key]);
    else if (KEYS.skill.includes(key)) press(game, "skill", KEYS.skill.indexOf(key) + 1);
    else if (KEYS.use.includes(key)) press(game, "use", KEYS.use.indexOf(key) + 1);
  });
}
