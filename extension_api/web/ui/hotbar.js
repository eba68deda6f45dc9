// The hero's health, skills, belt and queue.

import { h } from "./dom.js";
import { icon, lockedUntil, meter } from "./parts.js";

/** @import { Art } from "../field/art.js" */
/** @import { Game } from "../game.js" */

const PLACES = ["1st", "2nd", "3rd", "4th"];
export const KEYS = { skill: "1234", use: "QWER" };

/** @param {Game} game @param {"skill" | "use"} type @param {number} slot */
export function press(game, type, slot) {
  const button = game.fighter?.[type === "skill" ? "skills" : "items"].find((each) => each.slot === slot);
  if (button) game.send(button.name, { type, slot });
}

/** @param {Game} game @param {Art} art @param {Hero} hero @param {boolean} hotkeys */
export function hotbar(game, art, hero, hotkeys) {
  const { nowMs } = game.battle;
  /** @param {"skill" | "use"} type @param {HotbarButton} button */
  const slot = (type, button) => {
    const place =
      hero.queue.findIndex((waiting) => waiting.type === type && waiting.slot === button.slot) + 1;
    const cooldownMs = button.ready_at_ms - nowMs;
    const gcdMs = button.gcd ? hero.gcd_ends_ms - nowMs : 0;
    const cooling = cooldownMs > Math.max(gcdMs, 0);
    const share = cooling ? cooldownMs / button.cooldown_ms : gcdMs / (game.guide?.gcd_ms || 1);
    const key = hotkeys ? KEYS[type][button.slot - 1] : undefined;
    const lock = lockedUntil(hero, button);
    const stock = button.count === null ? "" : `${button.count} left`;
    const props = {
      type: "button",
      title: `${button.name}: ${button.about}`,
      "aria-label": [button.name, lock && `from ${lock}`, stock, place && "queued"]
        .filter(Boolean)
        .join(", "),
      "aria-keyshortcuts": key,
      "data-queued": place > 0,
      disabled: Boolean(lock) || button.count === 0 || !game.fighter,
      style: { "--sweep": lock ? "0turn" : `${Math.min(Math.max(share, 0), 1).toFixed(3)}turn` },
      onclick: () => press(game, type, button.slot),
    };
    return h(
      `button.slot.${type}`,
      props,
      icon(art, art.effect(button.visual).cell, 28),
      h("span.name", {}, lock || button.name),
      key && h("kbd", {}, key),
      stock && h("span.count", {}, `×${button.count}`),
      cooling && h("span.wait", {}, `${Math.ceil(cooldownMs / 1000)}s`),
      place > 0 && h("span.place", {}, PLACES[place - 1]),
    );
  };
  return h(
    "div.hotbar",
    {},
    h(
      "div.slots",
      { role: "group", "aria-label": "Skills" },
      hero.skills.map((button) => slot("skill", button)),
    ),
    h(
      "div.slots",
      { role: "group", "aria-label": "Belt" },
      hero.items.map((button) => slot("use", button)),
    ),
  );
}

/** @param {Game} game @param {Hero} hero */
export function vitals({ battle }, hero) {
  const [hp, most] = [hero.hp ?? 0, hero.max_hp ?? 1];
  const seconds = Math.max(Math.ceil(((hero.revives_at_ms ?? 0) - battle.nowMs) / 1000), 0);
  const fallen = seconds ? `Back in ${seconds}s` : "Fallen";
  const target = battle.targetOf(hero);
  return h(
    "div.vitals",
    {},
    meter("Your health", hp / most, hp / most > 0.3 ? "green" : "red", hp ? `HP ${hp}/${most}` : fallen),
    meter(
      "Your target",
      target?.health ?? 0,
      "red",
      target ? `${target.look.name} ${target.number}` : "No target",
    ),
  );
}

/** The names of what waits, the next to fire first. @param {Hero} hero */
export const queued = (hero) =>
  hero.queue.map(
    ({ type, slot }) => hero[type === "skill" ? "skills" : "items"].find((b) => b.slot === slot)?.name,
  );
