// "On this PC": what a host cannot do for its streamer. Their own Chatkeep serves it.

import { h, render } from "../web/ui/dom.js";
import { webhooksPanel } from "./automation.js";
import { banners, heading, keepDrawing } from "./frame.js";
import { obsConnection } from "./obs.js";
import { note, panel, showValues } from "./parts.js";
import { fieldsOf } from "./settings.js";
import { call, state } from "./state.js";

state.read = async () => {
  const { form, ...ownPc } = await call("GET", "/own-pc");
  return { form, ownPc };
};

/** @param {import("./state.js").Api["ObsState"]} obs */
const panels = (obs) => [
  panel(
    "OBS",
    ...obsConnection(obs),
    obs.state === "connected" && note("Your dashboard's Setup tab now lists your scenes."),
    fieldsOf("OBS"),
  ),
  webhooksPanel(),
  panel("Window", fieldsOf("Window")),
];

keepDrawing(() => {
  const shown = state.ownPc && state.line !== "refused" && panels(state.ownPc.obs);
  render(document.body, [
    heading("On this PC"),
    banners(state.ownPc?.settings_mistake),
    h("main", {}, h("aside"), h("div.panels", { inert: state.line === "gone" }, shown)),
  ]);
  showValues();
});
