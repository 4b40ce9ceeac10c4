// What is shown in place of content. Each says what to do next.

import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { button } from "./controls.js";

export const empty = (symbol, title, advice, ...actions) =>
  h("div.state", icon(symbol), h("h2", title), h("p", advice), h("div.actions", actions));

export const notice = (text, symbol = "info") => h("p.notice", icon(symbol), h("span", text));

export const spinner = (label) => h("p.waiting", { role: "status" }, h("span.spinner"), label);

const TITLES = { 0: "No connection", 400: "That cannot be searched for", 403: "Not shared with you", 404: "Not found" };

export function failure(error, retry) {
  const again = ![400, 403, 404, 422].includes(error.status);
  const state = empty(
    error.status === 0 ? "offline" : "warning",
    TITLES[error.status] ?? "That did not work",
    error.message,
    again ? button("Try again", retry, { primary: true }) : button("Go to your photos", "/"),
  );
  state.role = "alert";
  return state;
}
