// The Town tab: the stockpile, work, and the vote on what to build.

import { capitalised, listed } from "../words.js";
import { h } from "./dom.js";
import { choices, entry, icon, materialIcon, meter, note, order, section } from "./parts.js";
import { relicSections } from "./siege.js";

/** @import { Art } from "../field/art.js" */
/** @import { Game } from "../game.js" */

/** @param {Game} game @param {Art} art */
export function townTab(game, art) {
  const town = game.battle.cast?.town;
  if (!town) return note("The town shows once the game is running.");
  const gather = town.materials.map((material) =>
    order(
      game,
      capitalised(material),
      { type: "gather", material },
      { says: `Gather ${material}`, picture: materialIcon(art, material) },
    ),
  );
  const stock = town.materials.map((material) => `${town.stock[material] ?? 0} ${material}`);
  const offers = town.offers.map(({ id, name, cost, votes, sprite, about }) => {
    const mine = game.hero?.vote === id;
    const detail = [
      listed(cost).join(", "),
      `${votes} ${votes === 1 ? "vote" : "votes"}`,
      id === town.next_up && "next up",
    ];
    const vote = order(
      game,
      mine ? "Voted" : "Vote",
      { type: "vote", project: id },
      { pressed: mine, says: `Vote for ${name}` },
    );
    const lines = [about && h("div", {}, capitalised(about)), detail.filter(Boolean).join(" · ")];
    return entry(name, lines, vote, icon(art, art.first(sprite, "hammer"), 32));
  });
  const fighting = game.fighter && game.battle.field?.status.phase === "wave";
  const damaged = [...game.battle.units.values()].some(
    ({ look, health }) => look.role === "building" && health > 0 && health < 1,
  );
  return [
    !game.hero?.on_field && !game.barred && note("Join to work and to vote."),
    ...relicSections(game),
    section(
      "Gather",
      note(`The town has ${stock.join(", ")}.`),
      choices(gather),
      fighting && note("Gathering starts when this wave ends."),
    ),
    section(
      "Build",
      town.project
        ? meter(town.project, town.progress, "blue", `${town.project} ${Math.floor(town.progress * 100)}%`)
        : note("Nothing is being built."),
      choices(
        order(
          game,
          "Build",
          { type: "build" },
          { picture: icon(art, "hammer", 22), disabled: !town.project },
        ),
        order(game, "Repair", { type: "repair" }, { picture: icon(art, "wall", 22), disabled: !damaged }),
      ),
      !damaged && note("Nothing needs repair."),
      fighting && note("Build and Repair take your hero out of the fight at once."),
    ),
    section("Vote", offers.length ? offers : note("Every project is finished.")),
  ];
}
