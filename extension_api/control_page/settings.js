// The Settings tab.

import { h } from "../web/ui/dom.js";
import { field } from "./fields.js";
import { button, note, notice, ownPcLink, panel } from "./parts.js";
import { change, setting, state } from "./state.js";

// These have controls of their own, on other tabs.
const ELSEWHERE = ["Setup", "Scenes", "Triggers", "Effects"];

/** @param {string} group */
export const fieldsOf = (group) => (state.form?.fields ?? []).filter((it) => it.group === group).map(field);

export function settingsTab() {
  const groups = [...new Set(state.form?.fields.map((it) => it.group))].filter(
    (it) => !ELSEWHERE.includes(it),
  );
  const offline =
    !groups.includes("Picture") && panel("Picture", note("You can change it once you are live."));
  const ownWindow =
    !groups.includes("Window") &&
    panel("Window", ownPcLink("Its size and sound are your PC's.", "Set up the window on this PC"));
  return [presets(), offline, ...groups.map((group) => panel(group, fieldsOf(group))), ownWindow];
}

function presets() {
  const all = state.form?.presets ?? [];
  const choices = all.map(({ name, about, values }) => {
    const choose = async () => {
      await change(values);
      return `${name} it is. A new difficulty applies between waves.`;
    };
    const isOn = Object.entries(values).every(([key, value]) => setting(key)?.value === value);
    return button("preset", [h("b", {}, name), h("small", {}, about)], choose, { "aria-pressed": isOn });
  });
  return all.length > 0 && panel("Pace and difficulty", h("div.tiles", {}, choices), notice("preset"));
}
