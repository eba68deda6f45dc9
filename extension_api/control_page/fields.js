// A setting's control, made from what the game says of it.

import { h } from "../web/ui/dom.js";
import { bound, button, input, notice, select } from "./parts.js";
import { change } from "./state.js";

/** @typedef {import("./state.js").Api["FormField"]} Field */

const SAVED = {
  now: "Saved.",
  "between waves": "Saved. It applies between waves.",
  restart: "Saved. It applies when you next start Chatkeep.",
};
const WAITS = {
  now: "",
  "between waves": "Not applied yet: it waits for a break, and for content with no mistake.",
  restart: "Waiting for a restart.",
};
const APPLIES = { now: "", "between waves": "It applies between waves.", restart: "It needs a restart." };

/** @param {Field} of */
export const lock = ({ locked_by }) => !!locked_by && h("p.lock", {}, `Locked: it is set by ${locked_by}.`);

/** @param {string} text */
const items = (text) =>
  text
    .split(/[,;\n]/)
    .map((item) => item.trim())
    .filter(Boolean);

/** @param {Field} of @returns {string | number | boolean} */
function written({ kind, value, secret }) {
  if (secret) return "";
  if (kind === "array") return /** @type {string[]} */ (value).join(", ");
  if (kind !== "entries" && kind !== "keys") return /** @type {string} */ (value);
  return Object.entries(/** @type {object} */ (value))
    .map((pair) => pair.join(" = "))
    .join(", ");
}

/** @param {Field} of @param {string | boolean} typed */
function read({ kind }, typed) {
  if (typeof typed === "boolean") return typed;
  if (kind === "array") return items(typed);
  if (kind === "integer" || kind === "number") {
    // What is not plainly a number goes as typed, for the game to explain.
    return /^\s*\d+([.,]\d\d?)?\s*$/.test(typed) ? Number(typed.replace(",", ".")) : typed;
  }
  if (kind !== "entries" && kind !== "keys") return typed;
  const pairs = items(typed).map((item) => item.split("=").map((part) => part.trim()));
  if (pairs.some((pair) => pair.length !== 2)) throw new Error("Write each as one word = another");
  return Object.fromEntries(pairs);
}

/** @param {Field} of */
function control(of) {
  const save = async (/** @type {string | boolean} */ typed) => {
    await change({ [of.key]: read(of, typed) });
    return SAVED[of.applies];
  };
  const props = { disabled: !!of.locked_by, ...bound(of.key, written(of), save) };
  if (of.kind === "boolean") return input(of.key, { type: "checkbox", ...props });
  if (of.kind === "choice") return select(of.choices, props);
  if (of.step) return input(of.key, { type: "range", min: of.least, max: of.most, step: of.step, ...props });
  if (of.secret) return input(of.key, { type: "password", placeholder: of.value ? "Saved" : "", ...props });
  return input(of.key, {
    inputmode: of.kind === "integer" || of.kind === "number" ? "decimal" : null,
    ...props,
  });
}

/** @param {Field} of */
export function field(of) {
  const reset = async () => {
    await change({ [of.key]: null });
    return SAVED[of.applies];
  };
  const help = [of.help, of.is_pending ? "" : APPLIES[of.applies]].filter(Boolean).join(" ");
  const canReset = !of.is_default && !of.locked_by && of.kind !== "boolean";
  return h(
    "div.field",
    { key: of.key, "data-kind": of.kind },
    h(
      "label",
      {},
      h("span", {}, of.label, !!of.step && h("b", { "aria-hidden": true }, ` ${of.value}`)),
      control(of),
    ),
    h(
      "p.note",
      {},
      help && `${help} `,
      of.is_pending && h("span", { "data-tone": "title" }, `${WAITS[of.applies]} `),
      canReset && button(of.key, "Reset", reset, { "data-look": "link", title: `Reset: ${of.label}` }),
    ),
    h("div", {}, lock(of)),
    notice(of.key),
  );
}
