// A hosted channel's overlay may be older than its server, and send no HUD. This is the least to play by.

import { typed } from "../words.js";

/** @param {import("../game.js").Game} game @returns {Hud} */
export function standInHud({ battle, guide }) {
  const status = battle.field?.status;
  const join = typed(guide, "join");
  /** @param {string} text @param {HudTone} [tone] @returns {Widget} */
  const words = (text, tone) => ({ is: "text", text, tone });
  /** @param {string} label @param {number} share @param {string} fill @returns {Widget} */
  const meter = (label, share, fill) => ({ is: "meter", label, share, fill, width: 200, text: label });
  /** @type {Widget[]} */
  const state = status
    ? [
        meter("The keep", status.keep_health, "green"),
        words(`WAVE ${status.wave}`, "title"),
        status.phase === "break"
          ? { is: "countdown", ends_ms: status.starts_ms, before: "in ", after: "s" }
          : words(`${status.monsters_left} left`),
      ]
    : [words("CHATKEEP", "title")];
  const bosses = battle.foes.filter((foe) => foe.look.role === "boss").slice(0, 1);
  return {
    status: { widgets: state },
    panels: [],
    threats: bosses.map((boss) => ({ widgets: [meter(boss.look.name, boss.health, "red")] })),
    card: null,
    signs: [],
    legend: [],
    hints: join ? [[words(join, "good"), words("to defend the keep")]] : [],
  };
}
