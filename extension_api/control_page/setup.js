// The first run's three steps: the channel, OBS, and a login.

import { h } from "../web/ui/dom.js";
import { loginStep } from "./login.js";
import { obsConnection } from "./obs.js";
import {
  copyButton,
  form,
  input,
  labelled,
  more,
  note,
  notice,
  ownPcLink,
  panel,
  row,
  status,
  submit,
} from "./parts.js";
import { addressOf } from "./preview.js";
import { scenesPanel } from "./scenes.js";
import { call, setting, state, token, untilRestarted } from "./state.js";

export function setupTab() {
  const isOwnPc = !!state.pc;
  return [isOwnPc && channelStep(), obsStep(), isOwnPc && loginStep(), scenesPanel(), dockPanel()];
}

function channelStep() {
  const [health, lockedBy] = [state.health, setting("twitch.channel")?.locked_by];
  /** @param {Record<string, string>} values */
  const choose = async ({ channel }) => {
    const chosen = (await call("PUT", "/channel", { channel })).message;
    if (chosen !== state.health?.channel) await untilRestarted(() => state.health?.channel === chosen);
    return `The game now plays #${chosen}.`;
  };
  const prefix = state.battle?.prefix ?? "!";
  const [heroes, isSet] = [state.battle?.hero_count ?? 0, Boolean(health?.channel)];
  const next = heroes ? `Heroes on the field: ${heroes}.` : `Type ${prefix}join in your chat to try it.`;
  return panel(
    "1. Your channel",
    isSet && health
      ? status(
          health.chat_connected ? `${health.chat} ${next}` : health.chat,
          health.chat_connected ? "good" : "note",
        )
      : note("This is a demo, with made-up viewers. Name your channel, and your own chat plays."),
    health?.can_choose_channel && !lockedBy
      ? form(
          "channel",
          choose,
          row(
            labelled(
              isSet ? "Another channel" : "Your Twitch channel",
              input("channel", { placeholder: "twitch.tv/yourname" }),
            ),
            isSet ? h("button", {}, "Switch") : submit("Play"),
          ),
        )
      : note(`Locked: it is set by ${lockedBy || "the way that the game was started"}.`),
  );
}

function obsStep() {
  const layer = { "layer-name": "Chatkeep" };
  const byHand = [
    note("Drag this onto OBS's picture, and choose Yes. Or copy the address into a new Browser Source."),
    row(
      h("a.drag", { href: addressOf("overlay", layer), onclick: () => false }, "Drag me into OBS"),
      copyButton("by hand", "Copy the address", () => addressOf("overlay")),
    ),
    notice("by hand"),
  ];
  if (state.pc)
    return panel("2. OBS", ...obsConnection(state.pc.obs, more("Without the password", ...byHand)));
  return panel(
    "Add the game to OBS",
    ownPcLink("OBS is on your PC, and its password stays there.", "Set up OBS on this PC"),
    more("Without the password", ...byHand),
  );
}

function dockPanel() {
  const done = "Copied. It holds your key, so paste it off stream.";
  return panel(
    "This page inside OBS",
    note("In OBS, choose Docks, then Custom Browser Docks, and paste the address there."),
    row(
      copyButton(
        "dock",
        "Copy the dock's address",
        () => `${location.origin}/control${location.search}#${token()}`,
        done,
      ),
    ),
    notice("dock"),
  );
}
