// The sources' folders, as they are on disk.

import { shareEntries } from "../annotate/sharing.js";
import { address, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { count } from "../core/format.js";
import { searchAddress } from "../core/query.js";
import { Grid } from "../grid/grid.js";
import { Results } from "../grid/results.js";
import { button, card, cards, cover, heading, menuButton } from "../ui/controls.js";
import { empty } from "../ui/states.js";

export default async function folders(parameters, signal) {
  const path = parameters.get("path") ?? "";
  const { folders: inside, query } = await get("/api/folders", { path }, signal);
  const results = query && (await Results.of({ q: query }, signal));
  const levels = path.split("/").filter((level) => level);
  const above = ["Folders", ...levels]
    .slice(0, -1)
    .map((name, i) => h("a", { href: address("/folders", { path: levels.slice(0, i).join("/") }) }, name));
  const title = levels.at(-1) ?? "Folders";
  const items = inside.map((folder) =>
    card(
      address("/folders", { path: folder.path }),
      cover(folder.cover, "folder"),
      folder.name,
      count(folder.count, "item"),
    ),
  );
  return {
    title,
    content: [
      path && h("nav.crumbs", { "aria-label": "Above this folder" }, above),
      heading(
        title,
        results && count(results.total, "item"),
        query && [
          button("Search in here", searchAddress(query), { symbol: "search" }),
          menuButton("More", () => shareEntries({ folder: path })),
        ],
      ),
      items.length > 0 && cards("Folders", items),
      results && new Grid(results, signal).element,
      !path &&
        !items.length &&
        empty(
          "folder",
          "No folders yet",
          "Folders that you add or upload to appear here.",
          button("Add a folder", "/library", { primary: true }),
        ),
    ],
  };
}
