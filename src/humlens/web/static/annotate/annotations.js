// Saying things of documents, and taking them back. The server records each change, which is what Undo reverses.

import { get, post } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { count } from "../core/format.js";
import { positionPicker } from "../places/picker.js";
import { button, field, select } from "../ui/controls.js";
import { ask, suggesting } from "../ui/dialog.js";
import { recorded } from "../ui/journal.js";

const ZONE_HINT = "That of the camera's clock, such as +02:00 or Europe/Lisbon. The time itself stays.";
const REMOVABLE = ["title", "caption", "captured", "gps", "label", "creator", "artist", "album", "genre"];
const LABELS = ["Red", "Yellow", "Green", "Blue", "Purple"];
const CONTEXTS = { misc: "Anything", who: "Who", what: "What", where: "Where", when: "When" };

export const knownValues = (name) =>
  get("/api/completions", { text: `${name}:`, limit: 500 }).then((offers) => offers.map(({ value }) => value));

const ids = (hits) => hits.map((hit) => hit.id);

/** "beach, sunset" is two tags. A name or a place may have a comma in it. */
function valuesIn(value, kind, { context }) {
  const isList = kind === "tag" && !["who", "where"].includes(context);
  const parts = isList ? value.split(/,(?:\s+|$)/).filter((part) => part.trim()) : [];
  return parts.length ? parts : [value];
}

export const annotate = (hits, { kind, value, ...details }) =>
  post("/api/annotations", { documents: ids(hits), kind, values: valuesIn(value, kind, details), ...details }).then(
    recorded(hits.length > 1 ? `Saved for ${count(hits.length, "item")}.` : "Saved."),
  );

/** `which` holds the annotations' `ids`, or a `kind` and its `values`. */
export const unannotate = (hits, which) =>
  post("/api/annotations/remove", { documents: ids(hits), ...which }).then(recorded("Removed."));

const clear = (hits, kind) =>
  post("/api/annotations", { documents: ids(hits), kind, values: [""] }).then(
    recorded(`Removed the ${labelOf(kind).toLowerCase()}.`),
  );

const text = (attributes) => h("input", { name: "value", required: true, ...attributes });
const known = (name) => suggesting({ name: "value" }, knownValues(name));
const area = (value) => h("textarea", { name: "value", required: true, rows: 3 }, value);

/** For each kind: its label, and its inputs, which begin with what one document says now. */
const FORMS = {
  tag: [
    "Tag",
    () => [
      field("Tag", known("tag"), "Put commas between several. A slash makes a hierarchy, as in Places/Belgium/Ghent."),
      field("It says", select(CONTEXTS, "misc", { name: "context" })),
    ],
  ],
  person: [
    "Person",
    () => [
      field("Name", known("who")),
      field(
        "At the event",
        suggesting({ name: "event", required: false, placeholder: "Optional" }, knownValues("event")),
      ),
      field("In the role of", text({ name: "role", required: false, placeholder: "Optional, such as bride" })),
    ],
  ],
  event: ["Event", () => field("Event", known("event"), "Its type may go first, as in Wedding/Ann and Bob.")],
  thing: ["Thing", () => field("Thing", text(), "A concept such as dog, or one with its name: Dog/Rex.")],
  rating: [
    "Rating",
    () =>
      field("Stars", select({ 5: "★★★★★", 4: "★★★★", 3: "★★★", 2: "★★", 1: "★", 0: "None" }, "5", { name: "value" })),
  ],
  comment: ["Comment", () => field("Comment", area())],
  copyright: ["Copyright notice", (now) => field("Notice", text({ value: now.rights }))],
  claimer: [
    "Rights holder",
    () => [
      field("Name", text()),
      field(
        "Who is",
        select({ person: "A person", group: "A group", organisation: "An organisation" }, "person", { name: "type" }),
      ),
    ],
  ],
  terms: [
    "Terms of use",
    () => [
      field("Terms", area()),
      field(
        "They are",
        select({ restriction: "A restriction", obligation: "An obligation", mechanism: "A mechanism" }, "restriction", {
          name: "type",
        }),
      ),
    ],
  ],
  title: ["Title", (now) => field("Title", text({ value: now.title }))],
  caption: ["Caption", (now) => field("Caption", area(now.caption))],
  captured: [
    "Date",
    (now) =>
      field("Date", text({ value: now.captured }), "As precise as you know it: 1975, 2021-07-31 or 2021-07-31T18:30."),
  ],
  gps: [
    "Position",
    (now) => {
      const input = text({ value: now.gps?.join() });
      const hint = "A town such as Lisbon, latitude and longitude such as 51.05,3.72, or a point on the map.";
      return [field("Position", input, hint), positionPicker(now.gps, (position) => (input.value = position.join()))];
    },
  ],
  zone: [
    "Time zone",
    () => field("Time zone", suggesting({ name: "value" }, Intl.supportedValuesOf("timeZone")), ZONE_HINT),
  ],
  label: ["Colour label", (now) => field("Colour label", suggesting({ name: "value", value: now.label }, LABELS))],
  creator: ["Creator", () => field("Name", text())],
  artist: ["Artist", () => field("Name", known("artist"))],
  album: ["Album", (now) => field("Album", text({ value: now.album }))],
  genre: ["Genre", () => field("Genre", known("genre"))],
};

export const RIGHTS = ["copyright", "claimer", "terms"];
export const labelOf = (kind) => FORMS[kind]?.[0] ?? kind;

/** Ask for an annotation of one of some `kinds`. `position` puts it on a region. */
export function askAnnotation(title, hits, kinds, position) {
  const inputs = h("div.stack");
  const valueField = () => inputs.querySelector("input[name=value], textarea[name=value]");
  const show = (kind) => {
    const typed = valueField()?.value === valueField()?.defaultValue ? "" : valueField().value;
    const removal = () => clear(hits, kind).then(() => box.close());
    fill(
      inputs,
      FORMS[kind][1](hits.length === 1 ? hits[0] : {}),
      REMOVABLE.includes(kind) && h("div.actions", button(`Remove the ${labelOf(kind).toLowerCase()}`, removal)),
    );
    if (typed && valueField()) valueField().value = typed;
  };
  const choice = select(Object.fromEntries(kinds.map((kind) => [kind, labelOf(kind)])), kinds[0], {
    name: "kind",
    onchange: () => show(choice.value),
  });
  show(kinds[0]);
  const box = ask(title, [kinds.length > 1 && field("Kind", choice), inputs], "Save", (values) =>
    annotate(hits, { kind: kinds[0], ...values, position }),
  );
}

export const askDetails = (hits) =>
  askAnnotation(
    "Edit details",
    hits,
    hits.every((hit) => hit.kind === "audio")
      ? ["title", "artist", "album", "genre"]
      : ["title", "caption", "captured", "zone", "gps", "label", "creator"],
  );

export const askUntag = (hits) =>
  ask("Remove a tag", field("Tag, person or event", known("tag")), "Remove", ({ value }) =>
    unannotate(hits, { kind: "tag", values: [value] }),
  );
