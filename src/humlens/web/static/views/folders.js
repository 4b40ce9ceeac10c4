// The sources' folders, as they are on disk.

import { downloadQuery } from "../annotate/download.js";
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
  const { folders: inside, shared, query } = await get("/api/folders", { path }, signal);
  const results = query && (await Results.of({ q: query }, signal));
  const levels = path.split("/").filter((level) => level);
  const own = !query?.startsWith("shared:");
  const shown = (name) => (!own && name === levels[0] ? `From ${name.slice(1)}` : name);
  const above = ["Folders", ...levels]
    .slice(0, -1)
    .map((name, i) => h("a", { href: address("/folders", { path: levels.slice(0, i).join("/") }) }, shown(name)));
  const title = shown(levels.at(-1) ?? "Folders");
  const folderCard = (folder) =>
    card(
      address("/folders", { path: folder.path }),
      cover(folder.cover, "folder"),
      folder.name,
      count(folder.count, "item"),
    );
  const items = inside.map(folderCard);
  return {
    title,
    content: [
      path && h("nav.crumbs", { "aria-label": "Above this folder" }, above),
      heading(
        title,
        results && count(results.total, "item"),
        query && [
          button("Search in here", searchAddress(query), { symbol: "search" }),
          menuButton("More", () => [...(own ? shareEntries({ folder: path }) : []), downloadQuery(query, title)]),
        ],
      ),
      items.length > 0 && cards("Folders", items),
      shared.length > 0 && [h("h2.group", "Shared with you"), cards("Shared with you", shared.map(folderCard))],
      results && new Grid(results, signal).element,
      !path &&
        !items.length &&
        !shared.length &&
        empty(
          "folder",
          "No folders yet",
          "Folders that you add or upload to appear here.",
          button("Add a folder", "/library", { primary: true }),
        ),
    ],
  };
}
