// What each of OBS's scenes shows.

import { h } from "../web/ui/dom.js";
import { field, lock } from "./fields.js";
import { bound, note, notice, panel, select } from "./parts.js";
import { change, setting, state } from "./state.js";

export function scenesPanel() {
  const [rules, others] = [setting("obs.scenes"), setting("obs.other_scenes")];
  if (!rules || !others) return null;
  const chosen = /** @type {Record<string, string>} */ (rules.value);
  const names = [...new Set([...(state.battle?.scenes ?? []), ...Object.keys(chosen)])];
  const hasRules = Object.keys(chosen).length > 0;
  /** @param {string} name */
  const rule = (name) => {
    const id = `scene ${name}`;
    const save = async (/** @type {string | boolean} */ value) => {
      // A first rule for another scene must not take the game off this one.
      const present = !hasRules && state.battle?.scene ? { [state.battle.scene]: state.battle.layout } : {};
      const after = Object.entries({ ...present, ...chosen, [name]: value }).filter(([, each]) => each);
      await change({ "obs.scenes": Object.fromEntries(after) });
      return "Saved.";
    };
    const choices = { "": hasRules ? "As any other scene" : "No rule", ...others.choices };
    const control = select(choices, { disabled: !!rules.locked_by, ...bound(id, chosen[name] ?? "", save) });
    const onAir = name === state.battle?.scene && h("small", { "data-tone": "good" }, " on now");
    return h("div.field", { key: name }, h("label", {}, h("span", {}, name, onAir), control), notice(id));
  };
  return panel(
    "Scenes",
    note(
      names.length
        ? "Once one scene has a rule, the game hides and pauses on those that have none."
        : "Connect OBS above, and the game can follow your scenes: the lane over your game, the arena in a break.",
    ),
    lock(rules),
    h("div", {}, names.map(rule)),
    hasRules && field(others),
  );
}
