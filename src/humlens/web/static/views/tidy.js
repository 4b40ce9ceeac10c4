// The trash, what has gone missing or been forgotten, and searches for what needs tidying.

import { get, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { bytes, count, joined, moment } from "../core/format.js";
import { searchAddress } from "../core/query.js";
import { button, cover, heading, iconButton, panel, row, rows } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { done, recorded } from "../ui/journal.js";

const MOST_ROWS = 200;
const SEARCHES = {
  "Without a date": "is:undated",
  "Without a position": "is:unplaced",
  "Without tags": "is:untagged",
  "In no album": "is:unfiled",
  Stacks: "is:stacked",
  "Last added": "sort:-added",
};

const fileName = (path) => path.split(/[\\/]/).at(-1);

const picture = (id) =>
  h("span.cover", h("img", { src: `/api/trash/${id}/thumbnail`, alt: "", onerror: (event) => event.target.remove() }));

export default async function tidy(parameters, signal) {
  const [trashed, missing, forgotten] = await Promise.all([
    get("/api/trash", {}, signal),
    get("/api/search", { q: "is:missing", limit: 0 }, signal),
    get("/api/forgotten", {}, signal),
  ]);
  const own = missing.filter(({ path, name }) => path !== name);
  const links = Object.entries(SEARCHES).map(([label, q]) => h("a.facet", { href: searchAddress(q) }, label));
  return {
    title: "Trash and tidying",
    content: h(
      "div.page",
      heading("Trash and tidying"),
      h("nav.facets", { "aria-label": "What needs tidying" }, links),
      trashPanel(trashed),
      own.length > 0 &&
        purgePanel(
          "Missing",
          "Their files were deleted from a folder that is on line. They return if the files do.",
          own,
        ),
      forgotten.length > 0 &&
        purgePanel("Forgotten", "Their files stay on disk. The Library page can bring them back.", forgotten),
    ),
  };
}

function askDelete(route, items, warning) {
  const what = count(items.length, "item");
  ask(`Delete ${what} for good?`, h("p", `${warning} This cannot be undone.`), "Delete for good", async () => {
    await post(route, { documents: items.map(({ id }) => id) });
    done(`Deleted ${what} for good.`);
  });
}

const listed = (label, items, entry) => [
  rows(label, items.slice(0, MOST_ROWS).map(entry)),
  items.length > MOST_ROWS && h("p.muted", `And ${count(items.length - MOST_ROWS, "older item")}.`),
];

function trashPanel(trashed) {
  if (!trashed.length) return panel("Trash", h("p.muted", "The trash is empty."));
  const empty = (items) =>
    askDelete("/api/trash/empty", items, "The files are deleted, with all that is known of them.");
  const restore = (items) =>
    post("/api/trash/restore", { documents: items.map(({ id }) => id) }).then(recorded("Put back."));
  const entry = (item) =>
    row(
      picture(item.id),
      fileName(item.path),
      [
        item.path,
        joined(
          moment(item.trashed),
          bytes(item.size),
          item.files > 1 && count(item.files, "file"),
          item.is_copy && "one of several copies",
        ),
      ],
      iconButton("undo", `Put back ${fileName(item.path)}`, () => restore([item])),
      iconButton("trash", `Delete ${fileName(item.path)} for good`, () => empty([item])),
    );
  const size = bytes(trashed.reduce((sum, item) => sum + item.size, 0));
  return panel(
    "Trash",
    h("p.muted", `${count(trashed.length, "item")}, ${size}. Nothing is deleted until you say so.`),
    h(
      "div.actions",
      button("Put all back", () => restore(trashed)),
      button("Empty the trash", () => empty(trashed)),
    ),
    listed("Trash", trashed, entry),
  );
}

function purgePanel(title, about, items) {
  const purge = (chosen) =>
    askDelete("/api/purge", chosen, "Their tags, thumbnails and history are deleted. No file is.");
  const entry = (item) =>
    row(
      item.thumbnail && cover(item.id),
      fileName(item.path),
      [item.path],
      iconButton("trash", `Delete all about ${fileName(item.path)}`, () => purge([item])),
    );
  const all = button(`Delete all about the ${title.toLowerCase()}`, () => purge(items));
  return panel(title, h("p.muted", about), h("div.actions", all), listed(title, items, entry));
}
