// /play: the console as a page of its own, linked through chat.

import { loadArt } from "./field/art.js";
import { Game } from "./game.js";
import { showConsole } from "./ui/console.js";
import { find } from "./ui/dom.js";
import { takeHotkeys } from "./ui/hotkeys.js";
import { Link } from "./ui/link.js";

const game = new Game();
const link = new Link(game);
takeHotkeys(game);
game.watch(!document.hidden);
document.addEventListener("visibilitychange", () => game.watch(!document.hidden));
loadArt().then((art) => {
  showConsole(find("main"), game, art, {
    door: () => link.door(),
    account: () => link.account(),
    hotkeys: true,
  });
});
