// Who changed what. The visitor's own changes can be taken back, however long ago.

import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, joined, moment } from "../core/format.js";
import { button, cover, heading, row, rows } from "../ui/controls.js";
import { undo } from "../ui/journal.js";
import { empty } from "../ui/states.js";

const PAGE = 50;

export default async function view(parameters, signal) {
  const list = await history(null, signal);
  const about = "Your edits, and those of others on your documents.";
  const advice =
    "Tags, ratings, relations, albums and other edits are listed here as they are made, and can be undone.";
  return {
    title: "History",
    content: list ? h("div.page", heading("History", about), list) : empty("undo", "No changes yet", advice),
  };
}

/** The edits of one document, or without an id all. It is null if there are none. */
export async function history(id, signal) {
  const list = rows("History", []);
  const older = button("Show older ones", () => load());
  let before;
  const load = async () => {
    older.disabled = true;
    const edits = await get("/api/changes", { document: id, limit: PAGE + 1, before }, signal).finally(
      () => (older.disabled = false),
    );
    list.append(...edits.slice(0, PAGE).map((edit) => entry(edit, id)));
    before = edits[PAGE - 1]?.change;
    older.hidden = edits.length <= PAGE;
  };
  await load();
  return list.childElementCount ? h("div.stack", list, h("div.actions", older)) : null;
}

/** In one document's history, an edit of several can be undone for that one or for all. */
function entry({ change, summary, author, time, documents, document: only, undone, undoable }, id) {
  const undoing = (label, ...scope) =>
    button(label, () => undo(change, ...scope), { "aria-label": `${label}: ${summary}` });
  const buttons =
    id && documents > 1 ? [undoing("Undo here", id), undoing(`Undo for all ${documents}`)] : undoing("Undo");
  const small = joined(author, moment(time), documents > 1 && count(documents, "item"), undone && "undone");
  const title = only && !id ? h("a", { href: `/documents/${only}` }, summary) : summary;
  return id && documents > 1
    ? row(null, title, [small, undoable && h("span.actions", buttons)])
    : row(only && !id && cover(only), title, [small], undoable && buttons);
}
