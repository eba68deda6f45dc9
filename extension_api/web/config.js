// The Extension's configuration view. There is nothing to set, so it checks the streamer's setup.

import { Game } from "./game.js";
import { SERVER } from "./net/api.js";
import { find, h, render } from "./ui/dom.js";

const game = new Game();

/** @returns {[Tone, string]} */
function verdict() {
  if (game.line === "online") return ["good", `All set: viewers can play in ${game.guide?.channel}'s game.`];
  if (game.line === "offline")
    return ["bad", "The server answers, but its battle is not running. Start Chatkeep."];
  if (game.refusal?.code === "bad_token") {
    return [
      "bad",
      "The game does not know this Extension's secret. Put it in extension.secrets in config.toml, and restart.",
    ];
  }
  if (game.refusal?.code === "unknown_channel") {
    return [
      "bad",
      "The game is not playing on this channel. Start it with --channel and your channel's name.",
    ];
  }
  if (game.refusal) return ["bad", game.refusal.message];
  if (game.line === "connecting") return ["plain", "Checking…"];
  return [
    "bad",
    "No answer. Start Chatkeep and your tunnel, and check that the address below is in the Extension's allowlist.",
  ];
}

function draw() {
  const [tone, text] = verdict();
  render(
    find("#check"),
    h("p.verdict", { role: "status", "data-tone": tone }, text),
    h("p", {}, "This Extension talks to ", h("code", {}, SERVER), "."),
    h("p", {}, "Viewers can also play at ", h("code", {}, `${SERVER}/play`), "."),
  );
}

game.onChange(draw);
draw();
window.Twitch?.ext.onAuthorized(({ token }) => {
  game.identify(token);
  game.watch(true);
});
