// How the words of a search were understood. Each phrase can be taken out, or made plain words again.

import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital } from "../core/format.js";
import { icon } from "../core/icons.js";
import { changed } from "../core/router.js";
import { iconButton } from "../ui/controls.js";

const SYMBOLS = {
  date: "calendar",
  time: "calendar",
  place: "place",
  person: "person",
  event: "tag",
  kind: "layers",
  camera: "camera",
  artist: "music",
  title: "music",
  key: "wheel",
  collection: "album",
  rating: "star",
  order: "down",
  words: "search",
};

/** There is nothing to show where the words were only taken as they are. */
export async function readingChips(q, signal) {
  const phrases = q ? await get("/api/reading", { q }, signal) : [];
  if (!phrases.some(({ literal, excluded }) => literal !== null || excluded)) return null;
  return h(
    "ul.chips.reading",
    { "aria-label": "Read as" },
    phrases.map((phrase, index) => h("li", index > 0 && phrase.alternative && h("span.muted", "or"), chip(phrase))),
  );
}

function chip({ topic, label, typed, excluded, without, literal }) {
  return h(
    "span.chip",
    { title: `${capital(topic)}, from “${typed}”` },
    h("span", icon(SYMBOLS[topic] ?? "info"), excluded && h("strong", "not "), h("span", label)),
    literal !== null && iconButton("quote", `Search for “${typed}” as plain words`, changed({ q: literal })),
    iconButton("close", `Remove ${label}`, changed({ q: without })),
  );
}
