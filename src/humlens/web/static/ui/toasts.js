// Short messages, and undoing the change that one reports.

import { fill, h, keyIsTaken } from "../core/dom.js";
import { emit } from "../core/events.js";
import { button, iconButton } from "./controls.js";

const SECONDS = 8;

export const toasts = h("div.toasts", { role: "status" });
const undoable = [];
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

/** Report a change that has been made. `reverse` takes it back, by the message's button or Ctrl+Z. */
export function done(message, reverse, ...actions) {
  if (reverse) undoable.push(reverse);
  toast(message, reverse && button("Undo", undo), actions);
  emit("changed");
}

async function undo() {
  if (!undoable.length) return toast("There is nothing to undo.");
  await undoable.pop()();
  done("Undone.");
}

addEventListener("keydown", (event) => {
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !keyIsTaken(event)) undo();
});

// Whatever the server refuses, and no view explains in place, is said here.
addEventListener("unhandledrejection", (event) => {
  const { name, status, message } = event.reason ?? {};
  if (name === "AbortError" || status !== undefined) event.preventDefault();
  if (status !== undefined && status !== 401) toast(message);
});
