// The streamer's control page. The token arrives after the #, which a browser never sends or logs.

import { drawPicture, onPictureChange } from "./picture.js";

const STORED_TOKEN = "chatkeep control token";
const NO_ANSWER = "The game is not answering. Is it running?";

/** @param {string} id */
const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const actions = /** @type {HTMLButtonElement[]} */ ([...document.querySelectorAll("[data-action]")]);

function takeToken() {
  if (location.hash.length > 1) {
    localStorage.setItem(STORED_TOKEN, location.hash.slice(1));
    history.replaceState(null, "", location.pathname);
  }
  return localStorage.getItem(STORED_TOKEN) ?? "";
}

/** @param {string} id @param {string} text @param {boolean} [good] */
function show(id, text, good) {
  element(id).textContent = text;
  element(id).className = good === undefined ? "" : good ? "good" : "bad";
}

/** @param {string} method @param {string} path @param {object} [body] */
async function call(method, path, body) {
  const options = { method, headers: { Authorization: `Bearer ${takeToken()}` }, body: body && JSON.stringify(body) };
  const response = await fetch(`/api/v1/control${path}`, options).catch(() => null);
  if (!response) throw new Error(NO_ANSWER);
  if (response.status === 401) throw new Error("Open this page through the file that the game's console names.");
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error.message);
  return answer;
}

/** @param {Promise<unknown>} work @param {string} done */
async function report(work, done) {
  await work.then(
    () => show("notice", done, true),
    (error) => show("notice", error.message, false),
  );
  await refresh();
}

/** @param {string} id @param {string} tag @param {string[]} texts */
function fill(id, tag, texts) {
  const list = element(id);
  if (list.textContent === texts.join("")) return;
  list.replaceChildren(...texts.map((text) => Object.assign(document.createElement(tag), { textContent: text })));
}

/** @param {Record<string, any>} state */
function draw(state) {
  const percent = (/** @type {number} */ share) => `${Math.round(share * 100)}%`;
  const doing = { rest: "Resting until someone joins", break: `Before wave ${state.wave}`, wave: `Wave ${state.wave}` };
  const flags = [state.paused && "paused", state.hidden && "hidden", `heroes: ${state.heroes.length}`];
  const game = [doing[/** @type {"rest"} */ (state.phase)], ...flags].filter(Boolean).join(", ");
  const cpu = `${percent(state.overlay_cpu)} of a core for the window and ${percent(state.service_cpu)} for the rest`;
  element("choose").hidden = !state.can_choose_channel;
  show("choose-title", state.channel ? `Playing #${state.channel}. Change channel?` : "Which Twitch channel is yours?");
  show("chat", state.chat, state.channel ? state.chat_connected : undefined);
  show("game", state.window_connected ? game : "Waiting for the window", state.window_connected);
  show("load", `${cpu}; ${state.units} units; ${state.lag_ms} ms behind`, state.lag_ms > 1000 ? false : undefined);
  show("rewards", state.unpaid ? `Waiting to be paid: ${state.unpaid}` : "All paid", state.unpaid < 2);
  fill("heroes", "option", state.heroes);
  const line = (/** @type {{at: number, text: string}} */ trouble) =>
    `${new Date(trouble.at * 1000).toLocaleTimeString()}: ${trouble.text}`;
  fill("troubles", "li", state.troubles.map(line).reverse());
  /** @type {Record<string, boolean>} */
  const useless = {
    pause: state.paused,
    resume: !state.paused,
    hide: state.hidden,
    show: !state.hidden,
    wave: state.phase !== "break",
  };
  for (const button of actions) button.disabled = useless[button.dataset.action ?? ""] ?? false;
}

async function refresh() {
  try {
    // A host's page has only the picture, and its token is the channel's key.
    const hosted = /^ck_\w+\./.test(takeToken());
    for (const part of document.querySelectorAll("[data-one-pc]")) part.toggleAttribute("hidden", hosted);
    if (!hosted) draw(await call("GET", ""));
    drawPicture((await call("GET", "/settings")).overlay);
    if (element("main").hidden) show("notice", "");
    element("main").hidden = false;
  } catch (error) {
    element("main").hidden = true;
    show("notice", /** @type {Error} */ (error).message, false);
  }
}

for (const button of actions) {
  button.addEventListener("click", () => {
    const subject = "named" in button.dataset ? `?subject=${encodeURIComponent(element("viewer").value.trim())}` : "";
    report(call("POST", `/keep/${button.dataset.action}${subject}`), `${button.textContent}: done.`);
  });
}
element("choose").addEventListener("submit", (event) => {
  event.preventDefault();
  report(call("PUT", "/channel", { channel: element("channel").value }), "Switching to that channel.");
});
element("copy").addEventListener("click", () => {
  const address = `${location.origin}/api/v1/control/keep/${element("deck").value}?token=${takeToken()}`;
  report(navigator.clipboard.writeText(address), "Copied.");
});
onPictureChange((overlay, label) => report(call("PATCH", "/settings", { overlay }), `${label}: changed.`));
refresh();
setInterval(refresh, 1000);
