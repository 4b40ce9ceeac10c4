// What is known of a document, beside it.

import { askDetails } from "../annotate/annotations.js";
import { FAVOURITES, askCollection, collectionWord, uncollect } from "../annotate/collections.js";
import { audienceOf, audiencePart } from "../annotate/audience.js";
import { suggestionChips } from "../annotate/suggestions.js";
import { absent, address, documentAddress, get } from "../core/api.js";
import { clamp, fill, h } from "../core/dom.js";
import { bytes, capital, clock, joined, titleOf, wallTime } from "../core/format.js";
import { icon } from "../core/icons.js";
import { language } from "../core/language.js";
import { searchAddress, term } from "../core/query.js";
import { visitor } from "../core/session.js";
import { chip, iconButton, part } from "../ui/controls.js";
import { notice } from "../ui/states.js";
import { history } from "../views/history.js";
import { commentsPart, mayAdd, peoplePart, rating, rightsPart, tagsPart } from "./annotations.js";
import { facesOf, facesPart } from "./faces.js";

/** A document with all that the panel shows of it. What the visitor may not see is empty. */
export async function described(id, signal) {
  const optional = (name) => get(documentAddress(id, name), {}, signal).catch(absent);
  const [shown, annotations, me] = await Promise.all([
    get(documentAddress(id), {}, signal),
    optional("annotations"),
    visitor,
  ]);
  return {
    ...shown,
    annotations: annotations ?? [],
    faces: await facesOf(shown, signal),
    me,
    scalars: (await language()).scalars,
    audience: shown.access.own ? await audienceOf(id, signal).catch(absent) : null,
  };
}

/** `why` gives the reasons for which it is a hit, if it is one. */
export function details(shown, why, signal) {
  const { annotations, access } = shown;
  const suggestions = h("div.chips", { role: "group", "aria-label": "Suggestions" });
  if (mayAdd(shown) && access.content === "view" && shown.kind !== "audio")
    suggestionChips([shown], signal).then((chips) => fill(suggestions, chips));
  const readable = access.metadata !== "hide";
  const edit =
    access.metadata === "change" &&
    iconButton("pen", "Edit details", () => askDetails([shown]), { "data-key": "edit" });
  return [
    h("h1", titleOf(shown)),
    shown.caption && h("p.caption", shown.caption),
    !shown.available &&
      notice(`The file is off line. Connect ${shown.locations?.[0]?.source ?? "its disk"} to open it.`, "offline"),
    readable
      ? [
          rating(shown, annotations, shown.me),
          tagsPart(shown, annotations, suggestions),
          peoplePart(shown, annotations),
          facesPart(shown),
        ]
      : notice("Its owner has not shared its details."),
    part(
      "About",
      edit,
      h(
        "ul.facts",
        facts(shown).map(
          ([symbol, first, second]) =>
            first && h("li", icon(symbol), h("div.words", h("span", first), second && h("span.muted", second))),
        ),
      ),
    ),
    readable && commentsPart(shown, annotations),
    collectionsPart(shown),
    shown.audience && audiencePart(shown),
    readable && rightsPart(shown, annotations),
    h(
      "div.folds",
      why && fold("Why it matched", why),
      readable &&
        fold("History", async () => (await history(shown.id, signal)) ?? h("p.muted", "Nobody has changed anything.")),
      readable && fold("All metadata in the file", () => everyTag(shown, signal)),
    ),
  ];
}

/** A part whose content is fetched when it is opened. */
function fold(title, content) {
  const inside = h("div");
  return h(
    "details",
    { ontoggle: async (event) => event.target.open && fill(inside, await content()) },
    h("summary", title),
    inside,
  );
}

function collectionsPart(shown) {
  const word = collectionWord([shown]);
  const chips = shown.collections
    .filter((name) => name !== FAVOURITES)
    .map((name) => chip(name, { href: address("/albums", { name }), onremove: () => uncollect(name, [shown]) }));
  return part(
    `${capital(word)}s`,
    iconButton("plus", `Add to ${word}`, () => askCollection([shown]), { "data-key": "collect" }),
    h("div.chips", chips),
  );
}

function facts(shown) {
  const link = (label, href) => label && h("a", { href }, label);
  const camera = shown.model?.startsWith(shown.make?.split(" ")[0])
    ? shown.model
    : [shown.make, shown.model].join(" ").trim();
  const size = joined(
    shown.width && `${shown.width} × ${shown.height}`,
    shown.duration && clock(shown.duration),
    shown.size && bytes(shown.size),
  );
  const place = shown.place?.split("/").reverse().join(", ") ?? "Photos nearby";
  return [
    [
      "calendar",
      shown.captured && link(wallTime(shown.captured), searchAddress(term("taken", shown.captured.slice(0, 10)))),
      joined(shown.utc_offset && `UTC${shown.utc_offset}`, shown.captured_from && `Source: ${shown.captured_from}`),
    ],
    ...shown.artist.map((artist) => ["person", link(artist, address("/music", { artist }))]),
    [
      "album",
      link(shown.album, address("/music", { album: shown.id })),
      joined(shown.track && `Track ${shown.track}`, shown.year, shown.genre),
    ],
    ["camera", link(camera, searchAddress(term("camera", shown.model ?? shown.make)))],
    [
      "place",
      shown.gps
        ? link(place, searchAddress(term("near", shown.gps.join())))
        : shown.place && link(place, searchAddress(term("where", shown.place))),
      shown.gps && link(shown.gps.map((degrees) => `${degrees.toFixed(5)}°`).join(", "), mapAddress(...shown.gps)),
    ],
    ["camera", link(shown.lens, searchAddress(term("lens", shown.lens ?? "")))],
    ["tag", link(shown.label, searchAddress(term("label", shown.label ?? ""))), "Colour label"],
    ...Object.entries(shown.scalars).map(([name, title]) => ["info", name in shown && `${title}: ${shown[name]}`]),
    ["pen", shown.creator.join(", ")],
    [{ audio: "music", text: "text" }[shown.kind] ?? "photo", shown.name, size],
    ["share", !shown.access.own && `Shared by ${shown.owner}`],
    ...(shown.locations ?? []).map(({ path, source, available }) => [available ? "disk" : "offline", source, path]),
    ...shown.companions.map(({ id, path }) => [
      "copy",
      link(path.split(/[\\/]/).at(-1), `/documents/${id}`),
      "Taken with it",
    ]),
  ];
}

/** The world map, a few kilometres around a position. */
function mapAddress(latitude, longitude) {
  const corners = [-0.03, 0.03].map((step) => [clamp(latitude + step, -90, 90), clamp(longitude + step, -180, 180)]);
  return address("/places", {
    area: corners
      .flat()
      .map((edge) => edge.toFixed(4))
      .join(),
  });
}

async function everyTag({ id }, signal) {
  const { original } = await get(documentAddress(id), { original: true }, signal);
  const entries = Object.entries(original).map(([name, values]) => [h("dt", name), h("dd", values.join(", "))]);
  return entries.length ? h("dl.original", entries) : h("p.muted", "It holds none.");
}
