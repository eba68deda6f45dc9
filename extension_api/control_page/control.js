// The streamer's dashboard: its tabs, its banners and the preview.

import { h, render } from "../web/ui/dom.js";
import { contentTab } from "./content.js";
import { dataTab } from "./data.js";
import { effectsTab } from "./effects.js";
import { liveTab, rehearsalBanner } from "./live.js";
import { showValues } from "./parts.js";
import { preview } from "./preview.js";
import { settingsTab } from "./settings.js";
import { setupTab } from "./setup.js";
import { isHosted, refresh, state } from "./state.js";

const TABS = {
  Live: { draw: liveTab, hosted: true, previews: false },
  Effects: { draw: effectsTab, hosted: true, previews: true },
  Settings: { draw: settingsTab, hosted: true, previews: true },
  Content: { draw: contentTab, hosted: false, previews: true },
  Data: { draw: dataTab, hosted: false, previews: false },
  Setup: { draw: setupTab, hosted: true, previews: true },
};
/** @type {Partial<Record<typeof state.line, [string, string]>>} */
const OUTAGES = {
  loading: ["Looking for the game…", "note"],
  restarting: ["One moment: the game is starting again.", "note"],
  gone: ["The game is not running. Start Chatkeep, and this page comes back by itself.", "bad"],
  refused: ["This page lacks its key. Start Chatkeep again, or open control.html in its data folder.", "bad"],
  "not live": ["Your channel is not live. Start Chatkeep on your PC to play.", "note"],
};
let tab = /** @type {keyof typeof TABS | null} */ (null);

/** @param {string} title @param {string | undefined} text */
const mistake = (title, text) =>
  !!text && h("div.banner", { "data-tone": "bad" }, h("b", {}, title), h("pre", {}, text));

function banners() {
  const outage = OUTAGES[state.line];
  return h(
    "div.banners",
    { role: "alert" },
    outage && h("div.banner", { "data-tone": outage[1] }, outage[0]),
    rehearsalBanner(),
    mistake("The settings file has a mistake, so nothing in it has changed.", state.pc?.settings_mistake),
    mistake("Your content or sprites have a mistake, so the change is not used.", state.pc?.content_mistake),
  );
}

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
    h(
      "header",
      {},
      h("h1", {}, h("img", { src: "/web/icon.png", alt: "" }), "Chatkeep"),
      h(
        "span",
        {},
        channel ? `#${channel}` : channel === "" && "demo",
        h("small", {}, "Keep this page off stream"),
      ),
      h("nav", { role: "tablist" }, isOpen && tabs()),
    ),
    banners(),
    h(
      "main",
      { "data-tab": tab },
      h("aside", {}, shown?.previews && preview()),
      h("div.panels", { key: tab, role: "tabpanel", inert: isAway }, shown?.draw()),
    ),
  ]);
  showValues();
}

state.onChange = draw;
addEventListener("hashchange", refresh);
draw();
(async () => {
  for (;;) {
    if (!document.hidden || state.line !== "online") await refresh();
    await new Promise((resume) => setTimeout(resume, state.line === "restarting" ? 300 : 1000));
  }
})();
