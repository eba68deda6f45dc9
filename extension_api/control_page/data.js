// The Data tab: backups, exports, forgetting a viewer, held waves and the doctor.

import { h } from "../web/ui/dom.js";
import { folderButton } from "./content.js";
import { Fetched } from "./fetched.js";
import { button, carefulButton, form, input, labelled, note, notice, panel, row } from "./parts.js";
import { call, job, send } from "./state.js";

/** @import { Api } from "./state.js" */

/** @type {Fetched<Api["DataState"]>} */
const stored = new Fetched("/data", 15_000);
const shown = {
  /** @type {Api["Person"][]} */
  people: [],
  /** @type {Api["DoctorFinding"][]} */
  findings: [],
  wave: "",
  forgotten: "",
};
const VERDICTS = { ok: ["Fine", "good"], note: ["Note", "title"], MEND: ["Mend", "bad"] };

/** The lists are read again after it. @param {() => Promise<string>} work */
const renewing = (work) => () => work().finally(() => stored.renew());

export const dataTab = () => [doctorPanel(), backupsPanel(), exportPanel(), forgetPanel(), heldPanel()];

function doctorPanel() {
  const examine = async () => {
    shown.findings = (await call("POST", "/doctor")).findings;
    return shown.findings.some(({ verdict }) => verdict === "MEND") ? "" : "Nothing needs mending.";
  };
  const rows = shown.findings.flatMap(({ subject, verdict, text }) => [
    h("dt", {}, subject),
    h("dd", {}, h("b", { "data-tone": VERDICTS[verdict][1] }, `${VERDICTS[verdict][0]}. `), text),
  ]);
  return panel(
    "The doctor",
    note("It checks the settings, your content, the saved progress and the login."),
    row(
      button("doctor", "Check everything", examine),
      folderButton("doctor", "Open the data folder", "data"),
    ),
    notice("doctor"),
    h("dl", {}, rows),
  );
}

function backupsPanel() {
  const backUp = renewing(async () => (await call("POST", "/backups")).message);
  const rows = (stored.value?.backups ?? []).map(({ number, made, reason, holds, is_good }) => {
    const question = `Go back to ${made}? Progress since then is set aside, and the game stops for a moment.`;
    const restore = renewing(() => job(`/backups/${number}/restore`));
    return h(
      "li",
      { key: number },
      h("span", {}, made, h("small", {}, `${reason}, ${holds}`)),
      is_good && carefulButton("restore", `backup ${number}`, "Restore", question, restore),
    );
  });
  return panel(
    "Backups",
    note("The game also makes one at each start, if progress has changed."),
    row(button("backup", "Back up now", backUp)),
    notice("backup"),
    h("ul.people", {}, rows),
    notice("restore"),
  );
}

function exportPanel() {
  const download = (/** @type {string} */ format) => async () => {
    const answer = await send("GET", `/export/${format}`);
    const name = /"(.*)"/.exec(answer.headers.get("Content-Disposition") ?? "")?.[1];
    const href = URL.createObjectURL(await answer.blob());
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    return `Look for ${name} in your downloads. In OBS's dock, use a browser instead.`;
  };
  return panel(
    "Export the players",
    row(
      button("export", "For a spreadsheet", download("csv")),
      button("export", "As JSON", download("json")),
    ),
    notice("export"),
  );
}

function forgetPanel() {
  const find = async (/** @type {Record<string, string>} */ { name }) => {
    if (!name) throw new Error("Type their name first");
    Object.assign(shown, await call("GET", `/viewers?${new URLSearchParams({ name })}`), { forgotten: "" });
    if (!shown.people.length) throw new Error("Nobody by that name has played here");
  };
  const rows = shown.people.map(({ user_id, name }) => {
    const forget = async () => {
      Object.assign(shown, { forgotten: await job("/forget", { user_id }), people: [] });
    };
    const question = "Their hero and history go for good, and the game stops for a moment.";
    return h(
      "li",
      { key: user_id },
      h("span", {}, name),
      carefulButton("forget", user_id, "Forget", question, forget),
    );
  });
  return panel(
    "Forget a viewer",
    form("find", find, row(labelled("Their name", input("name")), h("button", {}, "Find"))),
    h("ul.people", {}, rows),
    notice("forget"),
    h("pre", {}, shown.forgotten),
  );
}

function heldPanel() {
  const held = stored.value?.held;
  const rows = (held ?? []).map(({ id, title, sealed_at, reason }) => {
    const review = (/** @type {string} */ verdict) => async () =>
      (await call("POST", `/held/${id}/${verdict}`)).message;
    const show = async () => {
      shown.wave = await review("show")();
    };
    return h(
      "li",
      { key: id },
      h("span", {}, `${title}, ${new Date(sealed_at * 1000).toLocaleString()}`, h("small", {}, reason)),
      button("held", "Show", show),
      button("held", "Release", renewing(review("release"))),
      carefulButton("held", id, "Reject", "Nobody will ever be paid for it.", renewing(review("reject"))),
    );
  });
  return panel(
    "Held waves",
    note(
      "A wave whose log looks wrong pays nothing until you release it. ",
      held?.length === 0 && "None is held.",
    ),
    h("ul.people", {}, rows),
    notice("held"),
    h("pre.wide", {}, held?.length ? shown.wave : ""),
  );
}
