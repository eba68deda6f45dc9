// Connect to OBS with its password, and add the game to it.

import { h } from "../web/ui/dom.js";
import { button, form, input, labelled, more, note, notice, row, status, submit } from "./parts.js";
import { call, setting } from "./state.js";

/** @param {import("./state.js").Api["ObsState"]} obs @param {import("../web/ui/dom.js").Child} [otherWay] */
export function obsConnection(obs, otherWay) {
  const password = setting("obs.password");
  /** @param {Record<string, string>} values */
  const add = async (values) => {
    await call("POST", "/obs/connect", { password: values.password || null });
    return (await call("POST", "/obs/source")).message;
  };
  const addWindow = async () => (await call("POST", "/obs/source", { kind: "window" })).message;
  const asks = obs.state !== "connected" && !password?.locked_by;
  const placeholder = password?.value ? "The saved one" : "";
  const detail = obs.has_source ? `${obs.detail} It has the game's source.` : obs.detail;
  const tone = obs.state === "connected" ? "good" : obs.state === "wrong_password" ? "bad" : "note";
  const steps = h(
    "ol",
    {},
    h("li", {}, "In OBS, choose Tools, then WebSocket Server Settings."),
    h("li", {}, "Tick Enable WebSocket server, and choose Apply."),
    h("li", {}, "Choose Show Connect Info, and copy the password."),
  );
  return [
    h("div", {}, obs.state !== "off" && status(detail, tone), obs.state !== "connected" && steps),
    form(
      "obs",
      add,
      row(
        asks && labelled("OBS password", input("password", { type: "password", placeholder })),
        obs.has_source ? h("button", {}, "Add to this scene") : submit("Add to OBS"),
      ),
    ),
    otherWay,
    more(
      "Capture the window instead",
      note("On Windows. Choose this if you want your mouse and selection to show on stream."),
      row(button("window", "Add the window to OBS", addWindow)),
      notice("window"),
    ),
  ];
}
