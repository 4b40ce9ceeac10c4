// Putting documents in albums, playlists and favourites, and taking them out.

import { get, post } from "../core/api.js";
import { count } from "../core/format.js";
import { term } from "../core/query.js";
import { field } from "../ui/controls.js";
import { ask, suggesting } from "../ui/dialog.js";
import { recorded } from "../ui/journal.js";
import { toast } from "../ui/toasts.js";

export const FAVOURITES = "favourites";

const ids = (hits) => hits.map((hit) => hit.id);
const putIn = (name, documents, position) => post("/api/collections/items", { name, documents, position });

/** The ids in a collection. One that does not exist yet has none. */
async function idsIn(name) {
  const hits = await get("/api/search", { q: term("in", name), limit: 0 }).catch((error) =>
    error.status === 400 ? [] : Promise.reject(error),
  );
  return new Set(ids(hits));
}

/** What is there already keeps its position. */
export async function collect(name, hits) {
  const held = await idsIn(name);
  const added = ids(hits).filter((id) => !held.has(id));
  if (hits.length && !added.length) return toast(`Already in ${name}.`);
  await putIn(name, added).then(recorded(`Added ${count(added.length, "item")} to ${name}.`));
}

export const uncollect = (name, hits) =>
  post("/api/collections/items/remove", { name, documents: ids(hits) }).then(
    recorded(`Took ${count(hits.length, "item")} out of ${name}.`),
  );

/** Move one document to a position, counted from 1. */
export const reorder = (name, hit, position) =>
  putIn(name, [hit.id], position).then(recorded(`Moved to place ${position}.`));

export const collectionWord = (hits) =>
  hits.length && hits.every((hit) => hit.kind === "audio") ? "playlist" : "album";

export function askCollection(hits) {
  const names = get("/api/collections").then((all) =>
    all.filter(({ query, owner, open }) => query == null && (!owner || open)).map(({ name }) => name),
  );
  const word = collectionWord(hits);
  ask(
    `Add to ${word}`,
    field("Name", suggesting({ name: "name" }, names), `Choose one, or type a new name to start a new ${word}.`),
    "Add",
    ({ name }) => collect(name, hits),
  );
}
