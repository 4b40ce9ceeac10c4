// Putting documents in albums, playlists and favourites, and taking them out.

import { get, post, remove } from "../core/api.js";
import { count } from "../core/format.js";
import { term } from "../core/query.js";
import { field } from "../ui/controls.js";
import { ask, suggesting } from "../ui/dialog.js";
import { done } from "../ui/toasts.js";

export const FAVOURITES = "favourites";
const IDS_IN_AN_ADDRESS = 200;

const putIn = (name, documents, position) => post("/api/collections/items", { name, documents, position });

async function takeOut(name, ids) {
  for (let i = 0; i < ids.length; i += IDS_IN_AN_ADDRESS)
    await remove("/api/collections/items", { name, id: ids.slice(i, i + IDS_IN_AN_ADDRESS) });
}

/** The ids in a collection, in order. One that does not exist yet has none. */
async function idsIn(name) {
  const hits = await get("/api/search", { q: term("in", name), limit: 0 }).catch((error) =>
    error.status === 400 ? [] : Promise.reject(error),
  );
  return hits.map((hit) => hit.id);
}

export async function collect(name, hits) {
  const before = new Set(await idsIn(name));
  const added = hits.map((hit) => hit.id).filter((id) => !before.has(id));
  await putIn(name, added);
  done(added.length ? `Added ${count(added.length, "item")} to ${name}.` : `Already in ${name}.`, () =>
    takeOut(name, added),
  );
}

export async function uncollect(name, hits) {
  const before = await idsIn(name);
  await takeOut(
    name,
    hits.map((hit) => hit.id),
  );
  done(`Took ${count(hits.length, "item")} out of ${name}.`, () => putIn(name, before, 1));
}

/** Move one document to a position, counted from 1. */
export async function reorder(name, hit, position) {
  await putIn(name, [hit.id], position);
  done(`Moved to place ${position}.`);
}

/** Returns what brings it back. */
export async function deleteCollection(name) {
  const before = await idsIn(name);
  await remove("/api/collections", { name });
  return () => putIn(name, before);
}

export const collectionWord = (hits) =>
  hits.length && hits.every((hit) => hit.kind === "audio") ? "playlist" : "album";

export function askCollection(hits) {
  const names = get("/api/collections").then((all) =>
    all.filter(({ query, owner }) => query == null && !owner).map(({ name }) => name),
  );
  const word = collectionWord(hits);
  ask(
    `Add to ${word}`,
    field("Name", suggesting({ name: "name" }, names), `Choose one, or type a new name to start a new ${word}.`),
    "Add",
    ({ name }) => collect(name, hits),
  );
}
