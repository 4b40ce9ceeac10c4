// The collection on a self-organising map: neighbouring cells look alike, and each opens its photos.

import { address, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, number } from "../core/format.js";
import { searchAddress } from "../core/query.js";
import { Grid } from "../grid/grid.js";
import { Results } from "../grid/results.js";
import { button, cover, heading, tabs } from "../ui/controls.js";
import { empty } from "../ui/states.js";

const ARRANGEMENTS = { "By meaning": "meaning", "By colour": "colour", "By texture": "texture", "By shape": "shape" };

export default async function map(parameters, signal) {
  const { by, side, cells } = await get("/api/map", { by: parameters.get("by") }, signal);
  const chosen = cells.find(({ query }) => query === parameters.get("cell"));
  const link = (cell) =>
    h(
      "a",
      {
        href: address("/map", { by, cell: cell.query }),
        "data-key": cell.query,
        "aria-current": cell === chosen,
        "aria-label": `Row ${cell.row + 1}, column ${cell.column + 1}: ${count(cell.count, "photo")}`,
      },
      cover(cell.cover),
      h("span.count", number(cell.count)),
    );
  const links = Array.from({ length: side * side }, (_, node) => {
    const [row, column] = [Math.floor(node / side), node % side];
    const cell = cells.find((one) => one.row === row && one.column === column);
    return h(
      "li",
      { "aria-hidden": !cell, style: { gridArea: `${3 * row + 1} / ${2 * column + (row % 2) + 1} / span 4 / span 2` } },
      cell && link(cell),
    );
  });
  const parts = Object.fromEntries(
    Object.entries(ARRANGEMENTS).map(([label, space]) => [label, address("/map", { by: space })]),
  );
  const advice =
    by === "meaning"
      ? "The model has not analysed any photos yet. The map by colour works without it."
      : "Add some photos, and they are laid out here.";
  const opened = chosen
    ? [
        h(
          "div.actions",
          h("h2", count(chosen.count, "photo")),
          button("Search in this cell", searchAddress(chosen.query), { symbol: "search" }),
        ),
        new Grid(await Results.of({ q: chosen.query }, signal), signal).element,
      ]
    : empty("map", "Choose a cell", "Its photos open here. Then wander to its neighbours.");
  return {
    title: "Similarity map",
    content: [
      heading("Similarity map", "Photos that are alike lie close together."),
      tabs("Arrangement", parts, `By ${by}`),
      cells.length
        ? h(
            "div.split",
            h("ul.map", { "aria-label": "Similarity map", style: honeycomb(side) }, links),
            h("div", opened),
          )
        : empty("map", "Nothing to map yet", advice),
    ],
  };
}

/** A hexagon is two tracks wide and four high, and rows overlap by one. */
const honeycomb = (side) => ({
  gridTemplate: `repeat(${3 * side + 1}, 1fr) / repeat(${2 * side + 1}, 1fr)`,
  aspectRatio: (Math.sqrt(3) * (2 * side + 1)) / (3 * side + 1),
});
