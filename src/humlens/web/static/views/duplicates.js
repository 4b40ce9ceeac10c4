// Files that are there more than once.

import { askForget } from "../annotate/actions.js";
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, joined } from "../core/format.js";
import { button, cover, heading, panel, row, rows } from "../ui/controls.js";
import { empty } from "../ui/states.js";

export default async function duplicates(parameters, signal) {
  const groups = await get("/api/duplicates", {}, signal);
  const about = `${count(groups.length, "group")}. Humlens never deletes a file: remove a copy from disk yourself, or forget it here.`;
  return {
    title: "Duplicates",
    content: groups.length
      ? h("div.page", heading("Duplicates", about), groups.map(group))
      : empty(
          "copy",
          "No duplicates",
          "Copies, and resized or retagged versions, are listed here when a scan finds them.",
        ),
  };
}

function group({ exact, files }) {
  const items = files.map((hit, i) =>
    row(
      cover(hit.thumbnail && hit.id, "music"),
      h("a", { href: `/documents/${hit.id}` }, exact ? hit.path.split(/[\\/]/).at(-1) : hit.name),
      [hit.path, joined(hit.width && `${hit.width} × ${hit.height}`, !exact && !i && "the largest")],
      !exact && button("Forget", () => askForget([hit]), { "aria-label": `Forget ${hit.name}` }),
    ),
  );
  return panel(exact ? "Identical files, shown as one item" : "Nearly the same", rows("Files", items));
}
