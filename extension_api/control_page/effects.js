// The Effects tab: set one off, and say what sets each off.

import { h } from "../web/ui/dom.js";
import { automationPanels } from "./automation.js";
import { button, note, notice, panel, sentence } from "./parts.js";
import { fieldsOf } from "./settings.js";
import { sprite } from "./sprites.js";
import { call, state } from "./state.js";
import { triggersPanel } from "./triggers.js";

const KINDS = { friendly: "Friendly", hostile: "Hostile", show: "Just for show" };

export function effectsTab() {
  const limits = fieldsOf("Effects");
  return [
    effectsPanel(),
    triggersPanel(),
    limits.length > 0 && panel("Limits", limits),
    ...automationPanels(),
  ];
}

function effectsPanel() {
  const battle = state.battle;
  if (!battle) return null;
  /** @param {(typeof battle.effects)[number]} effect */
  const tile = ({ name, title, does, visual, obstacle, kind }) => {
    const label = [sprite([`effect.${visual}`], 36), h("span", {}, h("b", {}, title), h("small", {}, does))];
    const setOff = async () => (await call("POST", `/effects/${name}?test=true`)).message;
    const props = { key: name, "data-ready": !obstacle, title: obstacle && sentence(obstacle) };
    return button(`effect ${kind}`, label, setOff, props);
  };
  const waiting = battle.effects_waiting ? ` Waiting their turn: ${battle.effects_waiting}.` : "";
  return panel(
    "Set one off",
    note(`A dim one cannot happen just now. Press it to see why.${waiting}`),
    Object.entries(KINDS).flatMap(([kind, title]) => [
      h("h3", {}, title),
      h("div.tiles.effects", {}, battle.effects.filter((it) => it.kind === kind).map(tile)),
      notice(`effect ${kind}`),
    ]),
  );
}
