// The Twitch login, by the device flow.

import { h } from "../web/ui/dom.js";
import {
  button,
  form,
  input,
  labelled,
  link,
  more,
  note,
  notice,
  panel,
  row,
  status,
  submit,
} from "./parts.js";
import { call, setting, state } from "./state.js";

/** @param {Record<string, string>} [values] */
async function logIn(values) {
  await call("POST", "/login", { client_id: values?.client_id ?? "" });
}

/** @param {boolean} keeps_login */
const logOut = (keeps_login) => async () => (await call("POST", "/logout", { keeps_login })).message;

const clientIdSteps = () => [
  note("Twitch lets a program log in only under a Client ID. Getting one is free, and takes two minutes."),
  h(
    "ol",
    {},
    h(
      "li",
      {},
      "Open ",
      link("https://dev.twitch.tv/console/apps/create", "Twitch's console"),
      ". It needs two-factor authentication on your account.",
    ),
    h("li", {}, "Name: anything unused, such as your channel's name and “keep”."),
    h("li", {}, "OAuth Redirect URL: http://localhost. Twitch insists on one, and the game never uses it."),
    h("li", {}, "Category: Chat Bot. Client Type: Public, since a Confidential login stops within hours."),
    h("li", {}, "Choose Create, then Manage, and copy the Client ID. It is no secret."),
  ),
  form("client id", logIn, row(labelled("Client ID", input("client_id")), submit("Log in"))),
];

export function loginStep() {
  const login = state.pc?.login;
  if (!login) return null;
  const title = "3. Log in (optional)";
  if (login.code) {
    return panel(
      title,
      note(
        "Open Twitch, check that it shows this code, and choose Authorize. This page then goes on by itself.",
      ),
      h("p.code", {}, login.code),
      row(login.address && link(login.address, "Open Twitch"), button("login", "Cancel", logOut(true))),
    );
  }
  const isOwnId = !setting("twitch.client_id")?.locked_by && Boolean(setting("twitch.client_id")?.value);
  return panel(
    title,
    login.account
      ? status(`Logged in as ${login.account}.`, "good")
      : note("The game plays without one. With it, it answers in chat and can use channel points."),
    h(
      "div",
      {},
      [login.failure, ...login.troubles].filter(Boolean).map((text) => status(text, "bad")),
    ),
    row(
      login.has_client_id && button("login", login.account ? "Log in again" : "Log in with Twitch", logIn),
      !!login.account && button("login", "Log out", logOut(false)),
    ),
    notice("login"),
    (isOwnId || !login.has_client_id) &&
      more(isOwnId ? "Use another Client ID" : "Set up a login", ...clientIdSteps()),
  );
}
