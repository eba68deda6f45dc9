// What the game last said, and calls to it. The token arrives after the #, which a browser never sends or logs.

/** @typedef {import("../../.generated/api").components["schemas"]} Api */

const STORED_TOKEN = "chatkeep control token";
// Longer than the game is away when it takes up new content.
const PATIENCE_MS = 5000;
const RESTART_MS = 90_000;

export const state = {
  /** @type {"loading" | "online" | "restarting" | "gone" | "refused" | "not live"} */
  line: "loading",
  /** @type {Api["Overview"] | null} */
  battle: null,
  /** The next two stay null on a hosted server. @type {Api["ControlState"] | null} */
  health: null,
  /** @type {Api["PcState"] | null} */
  pc: null,
  /** @type {Api["Form"] | null} */
  form: null,
  /** Only on the page "On this PC". @type {Omit<Api["OwnPc"], "form"> | null} */
  ownPc: null,
  /** @type {() => Promise<object>} */
  read: readDashboard,
  onChange() {},
};
let [heardAt, restartsUntil, newest] = [Date.now(), 0, 0];
/** @type {() => boolean} */
let hasRestarted = () => true;

export function token() {
  if (location.hash.length > 1) {
    localStorage.setItem(STORED_TOKEN, location.hash.slice(1));
    history.replaceState(null, "", location.pathname + location.search);
  }
  return localStorage.getItem(STORED_TOKEN) ?? "";
}

/** A hosted channel's key names it. */
export const isHosted = () => /^ck_\w+\./.test(token());

export class Refusal extends Error {
  /** @param {string} message @param {string} code */
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

/** @param {string} method @param {string} path @param {object} [body] */
export async function send(method, path, body) {
  const headers = { Authorization: `Bearer ${token()}`, "Content-Type": "application/json" };
  const options = { method, headers, body: body && JSON.stringify(body) };
  const response = await fetch(`/api/v1/control${path}`, options).catch(() => null);
  if (response?.ok) return response;
  const error = (await response?.json().catch(() => null))?.error;
  throw new Refusal(error?.message ?? "The game did not answer. Try again.", error?.code ?? "no_answer");
}

/** @param {string} method @param {string} path @param {object} [body] @returns {Promise<any>} */
export const call = async (method, path, body) =>
  JSON.parse(withoutCommands(await (await send(method, path, body)).text()));

/** The console is told the same things, with what to type. @param {string} text */
const withoutCommands = (text) =>
  text
    .replace(/ For replies in chat, run `chatkeep login`\.|, or run `chatkeep login`/g, "")
    .replace(/([Rr])un `chatkeep login`/g, (_, first) => `${first === "R" ? "Log" : "log"} in under Setup`)
    .replace(/Run `chatkeep restore[^`]*`/g, "Restore a backup under Data")
    .replace(/run `chatkeep backup`/g, "make a new backup");

/** A key is dotted, and null goes back to the default. @param {Record<string, unknown>} values */
export function change(values) {
  /** @type {Record<string, any>} */
  const sections = {};
  for (const [dotted, value] of Object.entries(values)) {
    const [section, key] = dotted.split(".");
    sections[section] = key ? { ...sections[section], [key]: value } : value;
  }
  return call("PATCH", "/settings", sections);
}

/** @param {string} key */
export const setting = (key) => state.form?.fields.find((field) => field.key === key);

async function readDashboard() {
  const own = isHosted() ? [] : ["", "/pc"];
  const [battle, form, health, pc] = await Promise.all([
    call("GET", "/overview").catch((error) => (error.code === "offline" ? null : Promise.reject(error))),
    ...["/form", ...own].map((path) => call("GET", path)),
  ]);
  return { battle, form, health: health ?? null, pc: pc ?? null };
}

export async function refresh() {
  const turn = ++newest;
  try {
    const news = await state.read();
    if (turn !== newest) return;
    Object.assign(state, news);
    heardAt = Date.now();
    if (hasRestarted()) restartsUntil = 0;
    state.line =
      Date.now() < restartsUntil ? "restarting" : state.battle || state.ownPc ? "online" : "not live";
  } catch (error) {
    if (error instanceof Refusal && error.code === "bad_token") state.line = "refused";
    else if (Date.now() >= restartsUntil && Date.now() - heardAt > PATIENCE_MS) state.line = "gone";
  }
  state.onChange();
}

/** The game has been told to stop for a moment, so its silence is no fault. @param {() => boolean} isBack */
export async function untilRestarted(isBack) {
  [hasRestarted, restartsUntil, state.line] = [isBack, Date.now() + RESTART_MS, "restarting"];
  state.onChange();
  while (state.line === "restarting") await new Promise((resume) => setTimeout(resume, 100));
  if (!isBack()) throw new Error("The game has not come back. Look at its window.");
}

/** For a job that the game must stop for. It returns what came of it. @param {string} path @param {object} [body] */
export async function job(path, body) {
  const started = await call("POST", path, body);
  await untilRestarted(() => state.pc?.job?.id === started.job);
  if (!state.pc?.job?.ok) throw new Error(state.pc?.job?.message);
  return state.pc.job.message;
}
