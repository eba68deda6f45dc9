// The streamer's dashboard: its tabs, its banners and the preview.

import { h, render } from "../web/ui/dom.js";
import { contentTab } from "./content.js";
import { dataTab } from "./data.js";
import { effectsTab } from "./effects.js";
import { banners, heading, keepDrawing, mistake } from "./frame.js";
import { liveTab, rehearsalBanner } from "./live.js";
import { showValues } from "./parts.js";
import { preview } from "./preview.js";
import { settingsTab } from "./settings.js";
import { setupTab } from "./setup.js";
import { isHosted, state } from "./state.js";

const TABS = {
  Live: { draw: liveTab, hosted: true, previews: false },
  Effects: { draw: effectsTab, hosted: true, previews: true },
  Settings: { draw: settingsTab, hosted: true, previews: true },
  Content: { draw: contentTab, hosted: false, previews: true },
  Data: { draw: dataTab, hosted: false, previews: false },
  Setup: { draw: setupTab, hosted: true, previews: true },
};
let tab = /** @type {keyof typeof TABS | null} */ (null);

function tabs() {
  const names = /** @type {(keyof typeof TABS)[]} */ (Object.keys(TABS));
  const choose = (/** @type {keyof typeof TABS} */ name) => () => {
    tab = name;
    draw();
    scrollTo(0, 0);
  };
  return names
    .filter((name) => TABS[name].hosted || !isHosted())
    .map((name) => h("button", { role: "tab", "aria-selected": name === tab, onclick: choose(name) }, name));
}

function draw() {
  const isOpen = Boolean(state.form) && state.line !== "refused";
  if (isOpen) tab ??= state.health?.channel === "" ? "Setup" : "Live";
  const channel = state.health ? state.health.channel : state.battle?.channel;
  const shown = isOpen && tab ? TABS[tab] : null;
  const isAway = state.line === "restarting" || state.line === "gone";
  render(document.body, [
    heading(
      channel ? `#${channel}` : channel === "" && "demo",
      h("nav", { role: "tablist" }, isOpen && tabs()),
    ),
    banners(
      state.pc?.settings_mistake,
      mistake(
        "Your content or sprites have a mistake, so the change is not used.",
        state.pc?.content_mistake,
      ),
      rehearsalBanner(),
    ),
    h(
      "main",
      { "data-tab": tab },
      h("aside", {}, shown?.previews && preview()),
      h("div.panels", { key: tab, role: "tabpanel", inert: isAway }, shown?.draw()),
    ),
  ]);
  showValues();
}

keepDrawing(draw);
