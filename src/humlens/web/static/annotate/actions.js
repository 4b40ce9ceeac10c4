// What can be done with one document or a selection, as `[symbol, label, action]`, the most wanted first.

import { exampleOf, post, put, remove } from "../core/api.js";
import { h } from "../core/dom.js";
import { count } from "../core/format.js";
import { searchAddress } from "../core/query.js";
import { player } from "../music/player.js";
import { ask } from "../ui/dialog.js";
import { done, recorded } from "../ui/journal.js";
import { toast } from "../ui/toasts.js";
import { RIGHTS, askAnnotation, askDetails, askUntag } from "./annotations.js";
import { FAVOURITES, askCollection, collect, collectionWord, uncollect } from "./collections.js";
import { downloadSelection } from "./download.js";
import { shareEntries } from "./sharing.js";
import { askSuggestions } from "./suggestions.js";
import { askShift, askSomeoneElse, askTrack, askTrash, stack, unstack } from "./tidying.js";

const MOST_EXAMPLES = 50;

/** `collection`, `person` or `q` is what is being shown. `gone` is called once the hits have left the view. */
export function actionsFor(hits, { collection, person, q } = {}, gone = () => {}) {
  const ids = hits.map((hit) => hit.id);
  const inStack = /\bstack:/.test(q ?? "");
  const [share, link, hide] = shareEntries({ documents: ids }, { stacks: !inStack });
  const saying = (symbol, label, ...kinds) => [symbol, label, () => askAnnotation(label, hits, kinds)];
  return [
    collection
      ? ["minus", `Take out of ${collection}`, () => uncollect(collection, hits).then(gone)]
      : ["heart", "Add to favourites", () => collect(FAVOURITES, hits)],
    ["album", `Add to ${collectionWord(hits)}`, () => askCollection(hits)],
    saying("tag", "Add a tag", "tag"),
    share,
    link,
    hide,
    downloadSelection(ids),
    queueEntry(hits),
    hits.length <= MOST_EXAMPLES && ["similar", "More like these", searchAddress("", { like: hits.map(exampleOf) })],
    saying("person", "Add a person", "person"),
    saying("calendar", "Add an event", "event"),
    saying("star", "Rate", "rating"),
    saying("comment", "Comment", "comment"),
    saying("shield", "State rights", ...RIGHTS),
    ["pen", "Edit details", () => askDetails(hits)],
    ["calendar", "Shift the clock", () => askShift(hits)],
    saying("place", "Set the position", "gps"),
    ["map", "Place along a track", () => askTrack(hits)],
    person && ["person", "This is someone else", () => askSomeoneElse(hits, person)],
    hits.length > 1 && ["layers", "Stack", () => stack(hits).then(gone)],
    hits.some((hit) => hit.stacked) && ["layers", "Unstack", () => unstack(hits, true).then(gone)],
    inStack && ["layers", "Take out of the stack", () => unstack(hits, false).then(gone)],
    ["similar", "Review suggestions", () => askSuggestions(hits)],
    ["minus", "Remove a tag", () => askUntag(hits)],
    keepEntry(hits),
    ["minus", "Forget", () => askForget(hits, gone)],
    ["trash", "Move to the trash", () => askTrash(hits, gone)],
  ].filter((action) => action);
}

export function queueEntry(hits) {
  const tracks = hits.filter((hit) => hit.kind === "audio");
  return (
    tracks.length > 0 && [
      "queue",
      "Add to the queue",
      () => (player.enqueue(tracks), toast(`Queued ${count(tracks.length, "track")}.`)),
    ]
  );
}

export function keepEntry(hits, kept = false) {
  const keep = async () => {
    for (const { id } of hits) await (kept ? remove : put)(`/api/kept/${id}`);
    done(
      kept
        ? "The copy is dropped."
        : `Humlens holds a copy of ${count(hits.length, "item")}, for when the disk is away.`,
    );
  };
  return ["disk", kept ? "Drop the kept copy" : "Keep always on line", keep];
}

export function askForget(hits, afterwards = () => {}) {
  const what = count(hits.length, "item");
  const advice = h(
    "p",
    "What is forgotten leaves every search and album, but its file stays on disk. The Library page can bring it back.",
  );
  ask(`Forget ${what}?`, advice, "Forget", async () => {
    await post("/api/forgotten", { documents: hits.map((hit) => hit.id) }).then(recorded(`Forgot ${what}.`));
    afterwards();
  });
}
