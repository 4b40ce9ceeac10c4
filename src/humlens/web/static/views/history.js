// Who changed what. The visitor's own changes can be taken back, however long ago.

import { get, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital, count, joined, moment } from "../core/format.js";
import { visitor } from "../core/session.js";
import { button, heading, row, rows } from "../ui/controls.js";
import { empty } from "../ui/states.js";
import { done } from "../ui/toasts.js";

const STEPS = 2000;
const CHANGES = 100;

export default async function view(parameters, signal) {
  const [steps, me] = await Promise.all([get("/api/history", { limit: STEPS }, signal), visitor]);
  const none = empty(
    "undo",
    "No changes yet",
    "Tags, ratings, comments and relations are listed here as they are made, and can be undone.",
  );
  return {
    title: "History",
    content: steps.length
      ? h("div.page", heading("History", "The latest changes to your annotations."), history(steps, me, true))
      : none,
  };
}

export function history(steps, me, linked) {
  const items = [...Map.groupBy(steps, ({ change }) => change).values()].slice(0, CHANGES).map((group) => {
    const [{ change, author, time, undone, document: id }] = group;
    const told = group.filter(({ summary }) => !summary.includes(' name "') || group.length === 1); // a new person's name goes without saying
    const said = [
      ...new Set(told.map(({ action, summary }) => `${action === "add" ? "added" : "removed"} ${summary}`)),
    ];
    const title = capital(said.slice(0, 3).join(", ")) + (said.length > 3 ? ", …" : "");
    const documents = new Set(group.map((step) => step.document)).size;
    const undo = () => post("/api/undo", { change }).then(() => done("Undone."));
    return row(
      null,
      linked && id && documents === 1 ? h("a", { href: `/documents/${id}` }, title) : title,
      [joined(author, moment(time), documents > 1 && count(documents, "item"), undone && "undone")],
      author === me.name && !undone && button("Undo", undo, { "aria-label": `Undo: ${title}` }),
    );
  });
  return items.length ? rows("History", items) : h("p.muted", "Nobody has changed anything.");
}
