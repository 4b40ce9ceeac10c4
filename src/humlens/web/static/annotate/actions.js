// What can be done with one document or a selection, as `[symbol, label, action]`, the most wanted first.

import { put, remove } from "../core/api.js";
import { h } from "../core/dom.js";
import { count } from "../core/format.js";
import { selection } from "../grid/selection.js";
import { player } from "../music/player.js";
import { ask } from "../ui/dialog.js";
import { done, toast } from "../ui/toasts.js";
import { FAVOURITES, askCollection, collect, collectionWord, uncollect } from "./collections.js";
import { askTag } from "./tags.js";

/** `collection` is the one being shown, if any. */
export function actionsFor(hits, { collection } = {}) {
  const tracks = hits.filter((hit) => hit.kind === "audio");
  return [
    collection !== FAVOURITES && ["heart", "Add to favourites", () => collect(FAVOURITES, hits)],
    ["album", `Add to ${collectionWord(hits)}`, () => askCollection(hits)],
    ["tag", "Add a tag", () => askTag(hits)],
    collection && ["minus", `Take out of ${collection}`, () => uncollect(collection, hits).then(selection.clear)],
    tracks.length && ["queue", "Add to the queue", () => (player.enqueue(tracks), toast(`Queued ${count(tracks.length, "track")}.`))],
    ["trash", "Forget", () => askForget(hits)],
  ].filter((action) => action);
}

export function askForget(hits, afterwards = selection.clear) {
  const what = count(hits.length, "item");
  const advice = h("p", "They leave every search and album, but their files stay on disk. The Library page can bring them back.");
  ask(`Forget ${what}?`, advice, "Forget", async () => {
    for (const { id } of hits) await put(`/api/forgotten/${id}`);
    done(`Forgot ${what}.`, async () => {
      for (const { id } of hits) await remove(`/api/forgotten/${id}`);
    });
    afterwards();
  });
}
