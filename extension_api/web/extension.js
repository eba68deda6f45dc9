// The Extension's panel, mobile and video overlay views. Twitch says who the viewer is.

import { loadArt } from "./field/art.js";
import { Game } from "./game.js";
import { showConsole } from "./ui/console.js";
import { find, h, render } from "./ui/dom.js";
import { icon, note } from "./ui/parts.js";

const twitch = window.Twitch?.ext;
const game = new Game();
const main = find("main");
const overVideo = document.documentElement.dataset.view === "video_overlay";
let authorized = false;
let visible = true;
let loggedOut = false;
// Over the video, the stream stays clear until the viewer asks for the game.
main.hidden = overVideo;

const watchIfSeen = () => game.watch(authorized && visible && !main.hidden && !document.hidden);

/** An opaque id that starts with A is a visitor's. @param {string} token */
function isLoggedOut(token) {
  try {
    const claims = JSON.parse(atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/")));
    return claims.opaque_user_id.startsWith("A");
  } catch {
    return false;
  }
}

function door() {
  if (loggedOut) return note("You are watching. Log in to play.");
  const onclick = () => twitch?.actions.requestIdShare();
  return [
    note("You are watching. Share your identity to play the same hero as in chat."),
    h("button.primary", { type: "button", onclick }, "Share and play"),
  ];
}

/** @param {import("./field/art.js").Art} art */
function showLauncher(art) {
  const onclick = () => {
    main.hidden = !main.hidden;
    watchIfSeen();
    showLauncher(art);
  };
  const props = { type: "button", "aria-label": `${main.hidden ? "Open" : "Close"} Chatkeep`, onclick };
  render(find("#launcher"), h("button", props, icon(art, "keep", 42), main.hidden ? "Play" : "Close"));
}

// It fires again with each refreshed token, and after the viewer shares their identity.
twitch?.onAuthorized(({ token }) => {
  authorized = true;
  loggedOut = isLoggedOut(token);
  game.identify(token);
  watchIfSeen();
});
twitch?.onVisibilityChanged((shown) => {
  visible = shown;
  watchIfSeen();
});
document.addEventListener("visibilitychange", watchIfSeen);

loadArt().then((art) => {
  if (overVideo) showLauncher(art);
  if (twitch) showConsole(main, game, art, { door, hotkeys: false });
  else render(main, note("The Extension could not start. Reload the page."));
});
