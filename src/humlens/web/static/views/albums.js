// Albums, playlists, favourites and saved searches: all of them, or the one that `name` names.

import { FAVOURITES, reorder } from "../annotate/collections.js";
import { downloadQuery } from "../annotate/download.js";
import { shareEntries } from "../annotate/sharing.js";
import { address, get, patch, remove } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital, count, joined, titleOf } from "../core/format.js";
import { term } from "../core/query.js";
import { navigate } from "../core/router.js";
import { Grid } from "../grid/grid.js";
import { Results } from "../grid/results.js";
import { playButtons } from "../music/buttons.js";
import { button, card, cards, cover, field, heading, iconButton, menuButton } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { recorded, renamed } from "../ui/journal.js";
import { empty } from "../ui/states.js";

const albumAddress = (name) => address("/albums", { name });

export default async function albums(parameters, signal) {
  if (parameters.has("name")) return one(parameters.get("name"), signal).catch(gone);
  const { album, playlist, search } = await shelves(signal);
  const advice = "Select some photos or tracks, and choose “Add to album”. A search can be saved here too.";
  const groups = Object.entries({ Albums: album, Playlists: playlist, "Saved searches": search }).filter(
    ([, items]) => items.length,
  );
  return {
    title: "Albums",
    content: [
      heading("Albums"),
      groups.map(([title, items]) => [title !== "Albums" && h("h2.group", title), cards(title, items)]),
      !groups.length && empty("album", "No albums yet", advice, button("Go to your photos", "/", { primary: true })),
    ],
  };
}

/** Cards by what they hold. A collection that begins with a track is a playlist. */
export async function shelves(signal) {
  const all = (await get("/api/collections", {}, signal)).filter(({ name }) => name !== FAVOURITES);
  const firsts = await Promise.all(
    all.map(({ name, size }) => (size ? get("/api/search", { q: term("in", name), limit: 1 }, signal) : [])),
  );
  const found = { album: [], playlist: [], search: [] };
  all.forEach(({ name, query, size }, i) => {
    const [first] = firsts[i];
    const shelf = query != null ? "search" : first?.kind === "audio" ? "playlist" : "album";
    const picture = cover(first?.thumbnail && first.id, { search: "search", playlist: "queue", album: "album" }[shelf]);
    found[shelf].push(
      card(albumAddress(name), picture, name, query ?? count(size, shelf === "playlist" ? "track" : "item")),
    );
  });
  return found;
}

/** An album can go while it is shown, as when its making or its renaming is undone. */
function gone(error) {
  if (error.status !== 400) throw error;
  const back = button("Go to your albums", "/albums", { primary: true });
  return { title: "Albums", content: empty("album", "This album is not here", error.message, back) };
}

async function one(name, signal) {
  const [results, all] = await Promise.all([
    Results.of({ q: term("in", name) }, signal),
    get("/api/collections", {}, signal),
  ]);
  const collection = all.find((other) => other.name === name) ?? { name };
  const [first, listed, favourites] = [
    await results.at(0),
    collection.query == null && !collection.owner,
    name === FAVOURITES,
  ];
  const title = favourites ? capital(name) : name;
  const mover = (symbol, where, hit, position) =>
    iconButton(symbol, `Move ${titleOf(hit)} ${where}`, () => reorder(name, hit, position), {
      "data-key": `${where} ${hit.id}`,
    });
  const extras = (hit, index) => [
    index > 0 && mover(hit.kind === "audio" ? "up" : "left", "earlier", hit, index),
    index + 1 < results.total && mover(hit.kind === "audio" ? "down" : "right", "later", hit, index + 2),
  ];
  const moved = (hit, position) => reorder(name, hit, position);
  const download = downloadQuery(term("in", name), title);
  const entries = () => [
    download,
    ...shareEntries(listed ? { collection: name } : { query: term("in", name) }),
    !favourites && ["pen", "Rename", () => rename(name)],
    !favourites && ["trash", "Delete", () => discard(collection)],
  ];
  const advice = favourites
    ? "Press the heart on a photo or track to keep it here."
    : "Select photos or tracks anywhere, and add them to it.";
  return {
    title,
    content: [
      heading(
        title,
        collection.query ?? joined(count(results.total, "item"), collection.open && "You may add your own"),
        first?.kind === "audio" && playButtons(results),
        (first || !favourites) && menuButton("More", collection.owner ? () => [download] : entries),
      ),
      first
        ? new Grid(
            results,
            signal,
            listed ? { collection: name, extras, moved } : { collection: collection.owner && name },
          ).element
        : empty(favourites ? "heart" : "album", "Nothing here yet", advice, button("Go to your photos", "/")),
    ],
  };
}

function rename(name) {
  ask(
    "Rename",
    field("Name", h("input", { name: "new_name", value: name, required: true })),
    "Rename",
    ({ new_name }) =>
      patch("/api/collections", { name, new_name }).then(renamed(`Renamed ${name}.`, albumAddress(new_name.trim()))),
  );
}

function discard({ name }) {
  ask(`Delete ${name}?`, h("p", "What it holds stays in the library."), "Delete", async () => {
    const deleted = await remove("/api/collections", { name });
    await navigate("/albums", { replace: true });
    recorded(`Deleted ${name}.`)(deleted);
  });
}
