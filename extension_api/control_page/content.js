// The Content tab: the streamer's own folders, and every monster.

import { h } from "../web/ui/dom.js";
import { Fetched } from "./fetched.js";
import { button, note, notice, panel, row, status } from "./parts.js";
import { forgetArt, sprite } from "./sprites.js";
import { call, job, state } from "./state.js";

/** @type {Fetched<import("./state.js").Api["Monsters"]>} */
const bestiary = new Fetched("/monsters", 2000);
const PARTY = 6;
let drawnAt = 0;

/** @param {string} id @param {string} label @param {string} folder */
export const folderButton = (id, label, folder) =>
  button(id, label, async () => (await call("POST", `/folders/${folder}`)).message);

export function contentTab() {
  const [pc, monsters] = [state.pc, bestiary.value?.monsters ?? []];
  if (pc && pc.content_loads !== drawnAt) forgetArt();
  drawnAt = pc?.content_loads ?? 0;
  return [
    panel(
      "Your own content",
      note(
        "Save .toml files in the content folder and .png files in the sprites folder. The game takes them up between waves, and an update leaves them alone.",
      ),
      row(
        folderButton("folders", "Open the content folder", "content"),
        folderButton("folders", "Open the sprites folder", "sprites"),
      ),
      notice("folders"),
      h("div", {}, pc?.content_is_pending && status("Your changes wait for this wave to end.", "note")),
      h(
        "div",
        {},
        pc?.content_notes.map((text) => status(text, "note")),
      ),
    ),
    panel(
      "Monsters",
      note("Preview starts a rehearsal with that monster in every wave. It shows on stream if you are live."),
      h("ul.monsters", { key: drawnAt }, monsters.map(card)),
    ),
  ];
}

/** @param {import("./state.js").Api["MonsterCard"]} monster */
function card({ id, name, sprite: cell, tint, boss, hp, first_wave, attacks, is_own }) {
  const facts = [
    is_own && "yours",
    boss && "boss",
    `${hp} health`,
    first_wave < 100 && `from wave ${first_wave}`,
  ];
  const show = () => job("/rehearsal", { viewers: PARTY, monster: id });
  return h(
    "li",
    { key: id },
    sprite([cell, `${cell}.step`], 72, tint),
    h(
      "span",
      {},
      h("b", {}, name),
      h("small", {}, facts.filter(Boolean).join(", ")),
      h("small", {}, attacks.join(", ")),
    ),
    button(`monster ${id}`, "Preview", show, { "aria-label": `Preview ${name}` }),
    notice(`monster ${id}`),
  );
}
