// What both of the streamer's pages have: a heading, banners, and a picture that keeps up with the game.

import { h } from "../web/ui/dom.js";
import { refresh, state } from "./state.js";

/** @import { Child } from "../web/ui/dom.js" */

/** @type {Partial<Record<typeof state.line, [string, string]>>} */
const OUTAGES = {
  loading: ["Looking for the game…", "note"],
  restarting: ["One moment: the game is starting again.", "note"],
  gone: ["The game is not running. Start Chatkeep, and this page comes back by itself.", "bad"],
  refused: ["This page lacks its key. Start Chatkeep again, or open control.html in its data folder.", "bad"],
  "not live": ["Your channel is not live. Start Chatkeep on your PC to play.", "note"],
};

/** @param {Child} about @param {Child[]} more */
export const heading = (about, ...more) =>
  h(
    "header",
    {},
    h("h1", {}, h("img", { src: "/web/icon.png", alt: "" }), "Chatkeep"),
    h("span", {}, about, h("small", {}, "Keep this page off stream")),
    ...more,
  );

/** @param {string} title @param {string | undefined} text */
export const mistake = (title, text) =>
  !!text && h("div.banner", { "data-tone": "bad" }, h("b", {}, title), h("pre", {}, text));

/** @param {string | undefined} settingsMistake @param {Child[]} more */
export function banners(settingsMistake, ...more) {
  const outage = OUTAGES[state.line];
  return h(
    "div.banners",
    { role: "alert" },
    outage && h("div.banner", { "data-tone": outage[1] }, outage[0]),
    mistake("The settings file has a mistake, so nothing in it has changed.", settingsMistake),
    ...more,
  );
}

/** @param {() => void} draw */
export async function keepDrawing(draw) {
  state.onChange = draw;
  addEventListener("hashchange", refresh);
  draw();
  for (;;) {
    if (!document.hidden || state.line !== "online") await refresh();
    await new Promise((resume) => setTimeout(resume, state.line === "restarting" ? 300 : 1000));
  }
}
