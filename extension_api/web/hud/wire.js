// Reads the HUD as overlay/hud/wire.py sends it.

import { WIDGET_FIELDS } from "../constants.js";

const FIELDS = new Map(Object.entries(WIDGET_FIELDS));

/** @param {unknown} packed @param {Record<string, unknown>} changes @returns {Hud} */
export const readHud = (packed, changes = {}) => unpacked(changed(packed, changes));

/** A list that starts with a word is a widget. @param {any} data @returns {any} */
function unpacked(data) {
  if (!Array.isArray(data) || typeof data[0] !== "string") return mapped(data, unpacked);
  const [is, ...values] = data;
  const fields = (FIELDS.get(is) ?? []).map((name, place) => [name, values[place]]);
  return { is, ...Object.fromEntries(fields) };
}

/** A path that leads nowhere is ignored. @param {any} data @param {Record<string, unknown>} changes @returns {any} */
function changed(data, changes, path = "") {
  return path in changes
    ? changes[path]
    : mapped(data, (inner, key) => changed(inner, changes, `${path}.${key}`));
}

/** @param {any} data @param {(inner: any, key: string | number) => any} convert */
function mapped(data, convert) {
  if (!data || typeof data !== "object") return data;
  if (Array.isArray(data)) return data.map(convert);
  return Object.fromEntries(Object.entries(data).map(([key, inner]) => [key, convert(inner, key)]));
}
