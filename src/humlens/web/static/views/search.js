// The hits of a search. Its every part is in the address.

import { documentAddress, get, put } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital, count } from "../core/format.js";
import { searchAddress } from "../core/query.js";
import { changed } from "../core/router.js";
import { Grid } from "../grid/grid.js";
import { Results } from "../grid/results.js";
import { keptExample } from "../search/examples.js";
import { chooser, facets } from "../search/facets.js";
import { button, field, heading, iconButton } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { empty, notice } from "../ui/states.js";
import { done } from "../ui/toasts.js";

export default async function search(parameters, signal) {
  const { q = "", like, by, region, example: key } = Object.fromEntries(parameters);
  const example = key && (await keptExample(key));
  if (key && !example) {
    const advice = "An example stays only in the browser that it was dropped in. Drop or paste it here again.";
    return { title: "Search", content: empty("camera", "The example is not here", advice) };
  }
  const results = await Results.of({ q, like, by, region, name: example?.file.name }, signal, { body: example?.file });
  const first = await results.at(0);
  const title = like || example ? "Similar to this" : q || "Everything";
  const spaces = (like || example) && (await get("/api/language", {}, signal)).spaces;
  const bySpace = spaces && chooser(`By ${by ?? "best guess"}`, spaces.map((space) => [capital(space), null, changed({ by: space })]), "Compare by");
  const head = heading(title, summary(results, first), q && !like && !example && button("Save search", () => save(q), { symbol: "plus" }));
  if (like || example) head.prepend(shownExample(like, example, signal));
  return {
    title,
    content: [
      head,
      first && facets(q, signal, bySpace),
      results.notes.map((note) => notice(note)),
      first?.confident === false && notice("Nothing matches for certain. These come closest: try other words, or fewer."),
      first ? new Grid(results, signal).element : nothing(q),
    ],
  };
}

const summary = (results, first) => (first?.score === 1 && !location.search.match(/like=|example=/) ? count(results.total, "result") : "Best first");

const nothing = (q) =>
  empty("search", "Nothing found", "Try fewer words or filters, or check the spelling.", q && button("Show everything", searchAddress("")));

function shownExample(like, example, signal) {
  const src = like ? documentAddress(like, "thumbnail") : URL.createObjectURL(example.file);
  signal.addEventListener("abort", () => URL.revokeObjectURL(src));
  const picture = h("img", { src, alt: "The example", onerror: () => picture.remove() });
  return h("div.example", picture, iconButton("close", "Search without the example", changed({ like: null, example: null, region: null, by: null })));
}

function save(query) {
  ask("Save this search", field("Name", h("input", { name: "name", required: true }), "It is kept with your albums, and stays up to date."), "Save", async ({ name }) => {
    await put("/api/collections/searches", { name, query });
    done(`Saved as ${name}.`);
  });
}
