// The game's data in a viewer's words.

/** @param {string} word */
export const capitalised = (word) => word.charAt(0).toUpperCase() + word.slice(1).replaceAll("_", " ");

/** A command as this channel's viewers type it; empty if it is switched off. @param {Guide | null} guide @param {string} command */
export function typed(guide, command) {
  // A server that is older than the page sends no words.
  const word = guide?.words?.[command] ?? command;
  return guide && word ? guide.prefix + word : "";
}

/** @param {Counts} counts */
export const listed = (counts) => Object.entries(counts).map(([name, count]) => `${count} ${name}`);

/** @param {NonNullable<Hero["last_reward"]>} reward */
export function rewardText({ wave, xp, gold, goods, gear, sold, sold_for }) {
  const gains = [`${xp} XP`, `${gold} gold`, ...listed(goods), gear];
  const sale = sold ? `. Your full bag sold the ${sold} for ${sold_for} gold` : "";
  return `${wave ? `Wave ${wave}` : "Town work"}: ${gains.filter(Boolean).join(", ")}${sale}`;
}
