// The Hero tab: level, last reward, skills, spec and class.

import { rewardText } from "../words.js";
import { classPicker } from "./classes.js";
import { choices, entry, icon, lockedUntil, meter, note, order, section } from "./parts.js";
import { portrait, sitterOf } from "./portrait.js";
import { specSection } from "./progress.js";

/** @import { Art } from "../field/art.js" */
/** @import { Game } from "../game.js" */

/** @param {Game} game @param {Art} art @param {Hero} hero */
export function heroTab(game, art, hero) {
  const classOf = (/** @type {string | null} */ id) => game.guide?.classes.find((each) => each.id === id);
  const goal = hero.next_level_xp;
  // As `stats` gives it in chat.
  const experience = `${hero.xp}${goal ? `/${goal}` : ""} XP`;
  const skills = hero.skills.map((skill) => {
    const { slot, name, about, visual, auto } = skill;
    const lock = lockedUntil(hero, skill);
    const options = { pressed: Boolean(auto), says: `Auto-cast ${name}` };
    const toggle = order(game, auto ? "Auto" : "Manual", { type: "auto", slot, on: !auto }, options);
    return entry(
      lock ? `${name} (${lock})` : name,
      about,
      !lock && toggle,
      icon(art, art.effect(visual).cell, 28),
    );
  });
  return [
    entry(
      hero.name,
      `Level ${hero.level} ${classOf(hero.class)?.name ?? hero.class} · ${experience} · ${hero.gold} gold`,
      null,
      portrait(art, sitterOf(game, art, hero), 48),
    ),
    goal
      ? meter(
          "Experience",
          (hero.xp - hero.level_xp) / (goal - hero.level_xp),
          "violet",
          `${goal - hero.xp} XP to level ${hero.level + 1}`,
        )
      : note("The highest level."),
    section(
      "Last reward",
      note(
        hero.last_reward ? rewardText(hero.last_reward) : "Every hero on the field is paid when a wave ends.",
      ),
    ),
    section("Skills", skills),
    specSection(game, art, hero),
    section(
      "Class",
      classPicker(game, art, "class"),
      hero.next_class && note(`You become a ${classOf(hero.next_class)?.name} after this wave.`),
      hero.on_field && choices(order(game, "Leave the field", { type: "leave" })),
    ),
  ];
}
