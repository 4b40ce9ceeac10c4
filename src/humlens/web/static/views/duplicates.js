// Files that are there more than once.

import { get, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { bytes, count, joined, wallTime } from "../core/format.js";
import { button, cover, heading, panel, row, rows } from "../ui/controls.js";
import { recorded } from "../ui/journal.js";
import { empty } from "../ui/states.js";

const ABOUT =
  "The one that you keep gets the tags, comments and albums of the others, and those go to the trash. Their shares go with them.";

export default async function duplicates(parameters, signal) {
  const groups = await get("/api/duplicates", {}, signal);
  const advice = "Copies, and resized or retagged versions, are listed here when a scan finds them.";
  return {
    title: "Duplicates",
    content: groups.length
      ? h("div.page.duplicates", heading("Duplicates", `${count(groups.length, "group")}. ${ABOUT}`), groups.map(group))
      : empty("copy", "No duplicates", advice),
  };
}

function group({ exact, files }) {
  const keep = (hit) => {
    const copies = files.filter((other) => other !== hit).map(({ id, path }) => ({ id, path }));
    const request = exact
      ? post("/api/trash", { copies })
      : post("/api/duplicates/resolve", { documents: files.map(({ id }) => id), keep: hit.id });
    return request.then(recorded(`Moved ${count(copies.length, "duplicate")} to the trash.`));
  };
  const items = files.map((hit, i) =>
    row(
      cover(hit.thumbnail && hit.id, "music"),
      h("a", { href: `/documents/${hit.id}` }, exact ? hit.path.split(/[\\/]/).at(-1) : hit.name),
      [
        hit.path,
        joined(
          hit.width && `${hit.width} × ${hit.height}`,
          hit.size && bytes(hit.size),
          hit.captured && wallTime(hit.captured),
          !exact && !i && "the best",
        ),
      ],
      button("Keep", () => keep(hit), { primary: !i, "aria-label": `Keep only ${hit.path}` }),
    ),
  );
  return panel(exact ? "Identical files, shown as one item" : "Nearly the same", rows("Files", items));
}
