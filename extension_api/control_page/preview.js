// The Browser Source itself, made small.

import { h } from "../web/ui/dom.js";
import { isHosted, state, token } from "./state.js";

const WIDTH = 1280;
const FOLDED = "chatkeep preview folded";
const fitting = new ResizeObserver(([{ target, contentRect }]) =>
  /** @type {HTMLElement} */ (target).style.setProperty("--fit", `${contentRect.width / WIDTH}`),
);

/** @param {"overlay" | "play"} page @param {Record<string, string>} [query] */
export function addressOf(page, query = {}) {
  const channel = isHosted() ? /^ck_(\w+)/.exec(token())?.[1] : undefined;
  const search = `${new URLSearchParams({ ...(channel && { channel: state.battle?.channel ?? channel }), ...query })}`;
  return `${location.origin}/${page}${search && `?${search}`}`;
}

export function preview() {
  const isFolded = localStorage.getItem(FOLDED) === "yes";
  const onclick = () => {
    localStorage.setItem(FOLDED, isFolded ? "no" : "yes");
    state.onChange();
  };
  const battle = state.battle;
  const why = battle?.hidden
    ? "The game is hidden."
    : battle && !battle.window_connected && "Waiting for the game.";
  const frame = h("iframe", { title: "Preview", src: addressOf("overlay", { sound: "off" }), tabindex: -1 });
  return h(
    "section.preview",
    {},
    h(
      "div.row",
      {},
      h("h2", {}, "On stream"),
      h("button.small", { onclick }, isFolded ? "Show" : "Fold away"),
    ),
    !isFolded &&
      h(
        "div.screen",
        { created: (/** @type {Element} */ node) => fitting.observe(node) },
        h("span", {}, why || "Your own game"),
        frame,
      ),
  );
}
