// Reporting changes, and taking them back. Edits are in the server's journal, which Undo, Redo and Ctrl+Z all use.

import { get, post } from "../core/api.js";
import { keyIsTaken } from "../core/dom.js";
import { emit } from "../core/events.js";
import { count } from "../core/format.js";
import { navigate } from "../core/router.js";
import { button } from "./controls.js";
import { toast } from "./toasts.js";

// What Ctrl+Z does while the last thing done is not in the journal, so that it never takes back an earlier edit instead.
let outsideJournal = null;

// For each renaming, the addresses of the thing before and after it, so that the view follows an undo.
const renamings = new Map();

const here = () => location.pathname + location.search;

function report(message, ...actions) {
  toast(message, ...actions);
  emit("changed");
}

/** For `then`: report the answer of a route that edits. */
export const recorded =
  (message) =>
  ({ change }) => {
    if (!change) return toast("That was so already.");
    outsideJournal = null;
    report(
      message,
      button("Undo", () => undo(change)),
    );
  };

/** Like `recorded`, when what is shown has a new address. */
export const renamed = (message, address) => async (answer) => {
  renamings.set(answer.change, [here(), address]);
  await navigate(address, { replace: true });
  recorded(message)(answer);
};

/** Report a change that is not in the journal, such as one to shares or accounts. `reverse` takes it back. */
export function done(message, reverse, ...actions) {
  const takeBack = async () => {
    await reverse();
    outsideJournal = () => toast("That has been undone. History has your earlier edits.");
    report("Undone.");
  };
  outsideJournal = reverse ? takeBack : () => toast("That cannot be undone. History has your earlier edits.");
  report(message, reverse && button("Undo", takeBack), actions);
}

/** Take back one change, or without a number the visitor's latest. `only` is the one document to do that for. */
export const undo = (change, only) => post("/api/undo", { change, only }).then(reversed, nothingTo("undo"));

const redo = () => post("/api/redo").then(reversed, nothingTo("redo"));

async function reversed(steps) {
  outsideJournal = null;
  if (!steps.length) return report("That has been changed again since, so nothing was left to do.");
  const [{ change, edit, summary, documents }] = await get("/api/changes", { before: steps[0].change + 1, limit: 1 });
  const isUndo = summary.startsWith("Undone");
  const [before, after] = renamings.get(edit) ?? [];
  if (here() === (isUndo ? after : before)) await navigate(isUndo ? before : after, { replace: true });
  const message = `${summary}${documents > 1 ? `, for ${count(documents, "item")}` : ""}.`;
  report(
    message,
    button(isUndo ? "Redo" : "Undo", () => undo(change)),
  );
}

const nothingTo = (verb) => (error) => {
  if (error.status !== 404) throw error;
  toast(`There is nothing to ${verb}.`);
};

addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || event.repeat || keyIsTaken(event)) return;
  event.preventDefault();
  if (key === "y" || event.shiftKey) redo();
  else if (outsideJournal) outsideJournal();
  else undo();
});
