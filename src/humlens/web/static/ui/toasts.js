// Short messages at the foot of the page.

import { fill, h } from "../core/dom.js";
import { iconButton } from "./controls.js";

const SECONDS = 8;

export const toasts = h("div.toasts", { role: "status" });
let timer;

export function toast(message, ...actions) {
  const close = () => fill(toasts);
  fill(
    toasts,
    h(
      "div.toast",
      { onclick: (event) => event.target.closest("button, a") && close() },
      h("span", message),
      actions,
      iconButton("close", "Dismiss", close),
    ),
  );
  clearTimeout(timer);
  timer = setTimeout(() => toasts.matches(":hover, :focus-within") || close(), SECONDS * 1000);
}

// Whatever the server refuses, and no view explains in place, is said here.
addEventListener("unhandledrejection", (event) => {
  const { name, status, message } = event.reason ?? {};
  if (name === "AbortError" || status !== undefined) event.preventDefault();
  if (status !== undefined && status !== 401) toast(message);
});
