// Reporting changes, and taking them back. Edits are in the server's journal, which Undo, Redo and Ctrl+Z all use.

import { post } from "../core/api.js";
import { keyIsTaken } from "../core/dom.js";
import { emit } from "../core/events.js";
import { capital } from "../core/format.js";
import { button } from "./controls.js";
import { toast } from "./toasts.js";

const VERBS = { add: "added", remove: "removed", change: "changed" };
const TOLD = 3;

// What Ctrl+Z does while the last thing done is not in the journal, so that it never takes back an earlier edit instead.
let outsideJournal = null;

/** Some steps of one change, in words. */
export function inWords(steps) {
  const isName = ({ summary }) => summary.includes(' name "'); // a new person's name goes without saying
  const told = steps.length === 1 ? steps : steps.filter((step) => !isName(step));
  const phrases = [...new Set(told.map(({ action, summary }) => `${VERBS[action]} ${summary}`))];
  return phrases.slice(0, TOLD).join(", ") + (phrases.length > TOLD ? ", …" : "");
}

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

/** Take back one change, or without a number the visitor's latest. */
export async function undo(change) {
  const steps = await post("/api/undo", { change }).catch(nothingTo("undo"));
  if (steps) reversed("Undone", steps, "Redo");
}

async function redo() {
  const steps = await post("/api/redo").catch(nothingTo("redo"));
  if (steps) reversed("Redone", steps, "Undo");
}

function reversed(word, steps, back) {
  outsideJournal = null;
  if (!steps.length) return report("That has been changed again since, so nothing was left to do.");
  const again = async () => reversed(back === "Redo" ? "Redone" : "Undone", await undoSteps(steps), otherOf(back));
  report(`${word}. ${capital(inWords(steps))}.`, button(back, again));
}

const undoSteps = ([{ change }]) => post("/api/undo", { change });
const otherOf = (label) => (label === "Redo" ? "Undo" : "Redo");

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
