// Who changed what. The visitor's own changes can be taken back, however long ago.

import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital, count, joined, moment } from "../core/format.js";
import { visitor } from "../core/session.js";
import { button, heading, row, rows } from "../ui/controls.js";
import { inWords, undo } from "../ui/journal.js";
import { empty } from "../ui/states.js";

const STEPS = 2000;
const CHANGES = 100;

export default async function view(parameters, signal) {
  const [steps, me] = await Promise.all([get("/api/history", { limit: STEPS }, signal), visitor]);
  const none = empty(
    "undo",
    "No changes yet",
    "Tags, ratings, relations, albums and other edits are listed here as they are made, and can be undone.",
  );
  return {
    title: "History",
    content: steps.length
      ? h(
          "div.page",
          heading("History", "Your latest edits, and those of others on your documents."),
          history(steps, me, true),
        )
      : none,
  };
}

export function history(steps, me, linked) {
  const items = [...Map.groupBy(steps, ({ change }) => change).values()].slice(0, CHANGES).map((group) => {
    const [{ change, author, time, undone, document: id }] = group;
    const title = capital(inWords(group));
    const documents = new Set(group.map((step) => step.document)).size;
    return row(
      null,
      linked && id && documents === 1 ? h("a", { href: `/documents/${id}` }, title) : title,
      [joined(author, moment(time), documents > 1 && count(documents, "item"), undone && "undone")],
      author === me.name && !undone && button("Undo", () => undo(change), { "aria-label": `Undo: ${title}` }),
    );
  });
  return items.length ? rows("History", items) : h("p.muted", "Nobody has changed anything.");
}
