// Sharing with the household, and with guests by a link.
// `what` is `{documents}`, `{folder}`, `{collection}` or `{query}`, as the routes take it.

import { get, post, put } from "../core/api.js";
import { h } from "../core/dom.js";
import { emit } from "../core/events.js";
import { count } from "../core/format.js";
import { visitor } from "../core/session.js";
import { button, field, select } from "../ui/controls.js";
import { ask, showSecret } from "../ui/dialog.js";
import { done } from "../ui/journal.js";

const CONTENT = { view: "May see and hear it", hide: "May not see or hear it" };
const METADATA = {
  see: "May read the details",
  add: "May add tags and comments",
  change: "May change all details",
  hide: "May not read the details",
};
const DAYS = { 1: "A day", 7: "A week", 30: "A month", 365: "A year" };

export const rightsInWords = ({ content, metadata }) =>
  [CONTENT[content], METADATA[metadata]].filter((words) => words).join(" · ");

export async function askShare(what) {
  const [users, groups, me] = await Promise.all([get("/api/users"), get("/api/groups"), visitor]);
  const holders = Object.fromEntries([
    ...users.filter(({ name }) => name !== me.name).map(({ name }) => [name, name]),
    ...groups.map(({ name }) => [name, `${name} (group)`]),
  ]);
  if (!Object.keys(holders).length) return askLink(what);
  const inputs = [
    field("With", select(holders, null, { name: "to" })),
    field("Picture and sound", select(CONTENT, "view", { name: "content" })),
    field("Tags, dates and places", select(METADATA, "see", { name: "metadata" })),
    h(
      "div.actions",
      button("Make a guest link instead", () => (box.close(), askLink(what)), { symbol: "link" }),
    ),
  ];
  const box = ask("Share", inputs, "Share", async (values) => {
    const { documents, known } = await put("/api/shares", { ...what, ...values });
    done(`${values.to} now knows of ${known} of ${count(documents, "item")}.`, null, button("All shares", "/sharing"));
  });
}

export function askLink(what) {
  const inputs = [
    h(
      "p.muted",
      "Whoever has the link sees and hears these, without signing in. Positions, tags and other details are left out.",
    ),
    field("Title", h("input", { name: "name", value: what.collection, placeholder: "Optional" })),
    field("It works for", select(DAYS, "7", { name: "days" })),
  ];
  ask("Make a guest link", inputs, "Make the link", async (values) => {
    const { url } = await post("/api/links", { ...what, ...values });
    emit("changed");
    showSecret("Guest link", url, "Copy it now: it is shown only this once. You can end it under Sharing.");
  });
}

export const shareEntries = (what) => [
  ["share", "Share", () => askShare(what)],
  ["link", "Make a guest link", () => askLink(what)],
];
