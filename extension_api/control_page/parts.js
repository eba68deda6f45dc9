// The pieces that every tab is made of. Each control says what came of it, right beside itself.

import { h } from "../web/ui/dom.js";
import { refresh, state, token } from "./state.js";

/** @import { Child } from "../web/ui/dom.js" */
/** What it returns is shown. @typedef {() => Promise<string | void>} Work */

const [GOOD_MS, BAD_MS, MS_A_LETTER] = [4000, 12_000, 40];
/** By the id of the place where it shows. @type {Map<string, {text: string, good: boolean}>} */
const notices = new Map();
/** @type {Set<string>} */
const busy = new Set();
let confirming = "";

/** The game's reasons are parts of sentences, and a setting's starts with its key. @param {string} text */
export function sentence(text) {
  const plain = text.replace(/^[a-z_]+(\.\w+|\[\d+\])*: /gm, "").replace(/ in \[square brackets\]/, "");
  return plain.charAt(0).toUpperCase() + plain.slice(1) + (/[.!?]$|[/\\]/.test(plain) ? "" : ".");
}

/** @param {string} id @param {Work} work @returns {Promise<boolean>} */
export async function attempt(id, work) {
  busy.add(id);
  notices.delete(id);
  state.onChange();
  const said = await work().then(
    (text) => ({ text: text ?? "", good: true }),
    (error) => ({ text: sentence(error.message), good: false }),
  );
  await refresh();
  busy.delete(id);
  notices.set(id, said);
  const lastsMs = (said.good ? GOOD_MS : BAD_MS) + MS_A_LETTER * said.text.length;
  setTimeout(() => {
    if (notices.get(id) === said) notices.delete(id);
    state.onChange();
  }, lastsMs);
  state.onChange();
  document.querySelector(`[data-notice="${CSS.escape(id)}"]`)?.scrollIntoView({ block: "nearest" });
  return said.good;
}

/** @param {string} id */
export function notice(id) {
  const said = notices.get(id);
  const props = { role: "status", "data-notice": id, "data-tone": said && (said.good ? "good" : "bad") };
  return h("p.notice", props, said?.text ?? "");
}

/** @param {string} id Where its notice shows. @param {Child} label @param {Work} work @param {Record<string, any>} [props] */
export function button(id, label, work, props = {}) {
  const onclick = () => busy.has(id) || attempt(id, work);
  return h("button", { type: "button", "aria-busy": busy.has(id), onclick, ...props }, label);
}

/**
 * It asks first, in place. OBS's docks show no dialogs.
 * @param {string} id @param {string} key @param {string} label @param {string} question @param {Work} work
 */
export function carefulButton(id, key, label, question, work) {
  const ask = (/** @type {string} */ which) => () => {
    confirming = which;
    state.onChange();
  };
  if (confirming !== key) return h("button", { type: "button", key, onclick: ask(key) }, label);
  const go = () => {
    confirming = "";
    return work();
  };
  return h(
    "div.confirm",
    {},
    h("p", {}, question),
    row(
      button(id, `Yes, ${label.toLowerCase()}`, go, { "data-look": "danger" }),
      h("button", { type: "button", onclick: ask("") }, "No"),
    ),
  );
}

/** @param {string} id @param {string} label @param {() => string} text @param {string} [done] */
export const copyButton = (id, label, text, done = "Copied.") =>
  button(id, label, async () => {
    // A dock in OBS may not use the clipboard's newer way.
    await (navigator.clipboard?.writeText(text()) ?? Promise.reject()).catch(() => copyBySelecting(text()));
    return done;
  });

/** @param {string} text */
function copyBySelecting(text) {
  const holder = Object.assign(document.createElement("textarea"), { value: text, className: "unseen" });
  document.body.append(holder);
  holder.select();
  const isCopied = document.execCommand("copy");
  holder.remove();
  if (!isCopied) throw new Error("This browser does not let the page copy");
}

/** `work` is given the named fields. They are emptied if it succeeds. @param {string} id @param {(values: Record<string, string>) => ReturnType<Work>} work @param {Child[]} children */
export function form(id, work, ...children) {
  const onsubmit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const node = /** @type {HTMLFormElement} */ (event.target);
    const values = Object.fromEntries(
      [...new FormData(node)].map(([name, value]) => [name, `${value}`.trim()]),
    );
    if (!busy.has(id) && (await attempt(id, () => work(values)))) node.reset();
  };
  return h(
    "form",
    { key: id, novalidate: true, "aria-busy": busy.has(id), onsubmit },
    ...children,
    notice(id),
  );
}

/** @param {string} label @param {Child} control */
export const labelled = (label, control) => h("label.stacked", {}, h("span", {}, label), control);

/** @param {string} name @param {Record<string, any>} [props] */
export const input = (name, props = {}) =>
  h("input", { name, autocomplete: "off", spellcheck: "false", ...props });

/** @param {Record<string, string>} choices By value. @param {Record<string, any>} props */
export const select = (choices, props) =>
  h(
    "select",
    props,
    Object.entries(choices).map(([value, label]) => h("option", { value }, label)),
  );

/** @param {string} label */
export const submit = (label) => h("button", { "data-look": "main" }, label);

/** @param {Child[]} children */
export const row = (...children) => h("div.row", {}, ...children);

/** @param {Child[]} children */
export const note = (...children) => h("p.note", {}, ...children);

/** @param {string} text @param {"good" | "bad" | "note"} tone */
export const status = (text, tone) => h("p.status", { "data-tone": tone }, text);

/** @param {string} title @param {Child[]} children */
export const panel = (title, ...children) =>
  h("section", { key: title, "aria-label": title }, h("h2", {}, title), ...children);

/** @param {string} summary @param {Child[]} children */
export const more = (summary, ...children) =>
  h("details", { key: summary }, h("summary", {}, summary), ...children);

/** @param {string} href @param {string} label */
export const link = (href, label) => h("a", { href, target: "_blank", rel: "noreferrer" }, label);

/** On a host. Chatkeep opens the dashboard with the port of its own page. @param {string} why @param {string} label */
export function ownPcLink(why, label) {
  const port = Number(new URLSearchParams(location.search).get("pc"));
  if (!port) return note(`${why} To set it up, open control.html in Chatkeep's data folder there.`);
  const href = `http://127.0.0.1:${port}/control#${token()}`;
  return [note(why), row(h("a.button", { href, target: "_blank", rel: "noreferrer" }, label))];
}

/**
 * Props for a control that shows `value`, and saves each change. What is being typed is left alone.
 * @param {string} id @param {string | number | boolean} value @param {(typed: string | boolean) => ReturnType<Work>} save
 */
export const bound = (id, value, save) => ({
  "data-value": `${value}`,
  oninput(/** @type {Event} */ event) {
    /** @type {HTMLElement} */ (event.target).dataset.edited = "";
  },
  async onchange(/** @type {Event} */ event) {
    const node = /** @type {HTMLInputElement} */ (event.target);
    const typed = node.type === "checkbox" ? node.checked : node.value;
    node.dataset.edited = "";
    const isSaved = await attempt(id, () => save(typed));
    // A text that was refused stays to be mended, for as long as it is in hand.
    const stays = !isSaved && node.type === "text" && node === document.activeElement;
    if (!stays && (node.type === "checkbox" || node.value === typed)) delete node.dataset.edited;
    showValues();
  },
  onblur(/** @type {Event} */ event) {
    if (!busy.has(id)) delete (/** @type {HTMLElement} */ (event.target).dataset.edited);
  },
});

export function showValues() {
  for (const each of document.querySelectorAll("[data-value]:not([data-edited])")) {
    const node = /** @type {HTMLInputElement} */ (each);
    if (node.type === "checkbox") node.checked = node.dataset.value === "true";
    else if (node.value !== node.dataset.value) node.value = node.dataset.value ?? "";
  }
}
