// What is known of a document, beside it.

import { FAVOURITES, askCollection, collectionWord, uncollect } from "../annotate/collections.js";
import { CONTEXTS, TAG_SYMBOLS, knownValues, tag, untag } from "../annotate/tags.js";
import { address, documentAddress, get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { bytes, capital, clock, joined, titleOf, wallTime } from "../core/format.js";
import { icon } from "../core/icons.js";
import { searchAddress, term } from "../core/query.js";
import { chip, form, iconButton, select } from "../ui/controls.js";
import { suggesting } from "../ui/dialog.js";
import { notice } from "../ui/states.js";

export const part = (title, action, ...content) => h("section", h("div.part", h("h2", title), action), content);

export function details(shown) {
  return [
    h("h1", titleOf(shown)),
    shown.caption && h("p.caption", shown.caption),
    !shown.available && notice("The file is off line. Connect its disk to open it.", "offline"),
    tagsPart(shown),
    collectionsPart(shown),
    part("About", null, h("ul.facts", facts(shown).map(([symbol, first, second]) => first && h("li", icon(symbol), h("div.words", h("span", first), second && h("span.muted", second)))))),
    shown.size && everyTag(shown),
  ];
}

function tagsPart(shown) {
  const chips = shown.tags.map((one) =>
    chip(one.name, { href: searchAddress(term("tag", one.name)), symbol: one.region ? "box" : TAG_SYMBOLS[one.context], title: `By ${one.author}`, onremove: () => untag(shown, one) }),
  );
  const input = suggesting({ name: "name", placeholder: "Add a tag", "aria-label": "Add a tag", "data-key": "tag" }, knownValues("tag"));
  const context = select(CONTEXTS, "misc", { name: "context", "aria-label": "What the tag says" });
  return part("Tags", null, h("div.chips", chips), form("form.inline", (values) => tag([shown], values), input, context, iconButton("plus", "Add", null, { type: "submit" })));
}

function collectionsPart(shown) {
  const word = collectionWord([shown]);
  const chips = shown.collections.filter((name) => name !== FAVOURITES).map((name) => chip(name, { href: address("/albums", { name }), onremove: () => uncollect(name, [shown]) }));
  return part(`${capital(word)}s`, iconButton("plus", `Add to ${word}`, () => askCollection([shown])), h("div.chips", chips));
}

function facts(shown) {
  const link = (label, href) => label && h("a", { href }, label);
  const camera = shown.model?.startsWith(shown.make?.split(" ")[0]) ? shown.model : [shown.make, shown.model].join(" ").trim();
  const size = joined(shown.width && `${shown.width} × ${shown.height}`, shown.duration && clock(shown.duration), shown.size && bytes(shown.size));
  return [
    ["calendar", shown.captured && link(wallTime(shown.captured), searchAddress(term("taken", shown.captured.slice(0, 10)))), shown.utc_offset && `UTC${shown.utc_offset}`],
    ...shown.artist.map((artist) => ["person", link(artist, address("/music", { artist }))]),
    ["album", link(shown.album, address("/music", { album: shown.id })), joined(shown.track && `Track ${shown.track}`, shown.year, shown.genre)],
    ["camera", link(camera, searchAddress(term("camera", shown.model ?? shown.make)))],
    ["place", shown.gps?.map((degrees) => `${degrees.toFixed(5)}°`).join(", ")],
    ["pen", shown.creator.join(", ") || shown.rights, shown.creator.length && shown.rights],
    [shown.kind === "audio" ? "music" : "photo", shown.name, size],
    ...(shown.locations ?? []).map(({ path, source, available }) => [available ? "disk" : "offline", source, path]),
    ...shown.companions.map(({ id, path }) => ["copy", link(path.split(/[\\/]/).at(-1), `/documents/${id}`), "Taken with it"]),
  ];
}

/** The file's own tags, fetched when asked for. */
function everyTag({ id }) {
  const list = h("dl.original");
  const ontoggle = async () => {
    const { original } = await get(documentAddress(id), { original: true });
    fill(list, Object.entries(original).map(([name, values]) => [h("dt", name), h("dd", values.join(", "))]));
  };
  return h("details", { ontoggle }, h("summary", "All metadata in the file"), list);
}
