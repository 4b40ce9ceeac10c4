// Correcting clocks, following a track, renaming, stacking, and the trash.

import { post } from "../core/api.js";
import { h } from "../core/dom.js";
import { count } from "../core/format.js";
import { field, select } from "../ui/controls.js";
import { ask, suggesting } from "../ui/dialog.js";
import { recorded, renamed } from "../ui/journal.js";
import { toast } from "../ui/toasts.js";
import { knownValues } from "./annotations.js";

const UNITS = { y: "Years", d: "Days", h: "Hours", min: "Minutes", s: "Seconds" };
const FIELDS = { tag: "tag", person: "who", event: "event" };

const ids = (hits) => hits.map((hit) => hit.id);

export function askShift(hits) {
  const amounts = Object.entries(UNITS).map(([unit, label]) =>
    field(label, h("input", { name: unit, type: "number", min: 0, max: 99999, placeholder: "0" })),
  );
  const direction = field("Make the times", select({ "+": "Later", "-": "Earlier" }, "+", { name: "sign" }));
  ask("Shift the clock", [direction, amounts], "Shift", ({ sign, ...parts }) => {
    const shift =
      sign +
      Object.entries(parts)
        .map(([unit, amount]) => `${Number(amount)}${unit}`)
        .join("");
    return post("/api/annotations", { documents: ids(hits), kind: "captured", values: [shift] }).then(
      recorded("Shifted the clock of those that have a time."),
    );
  });
}

export function askTrack(hits) {
  const zones = suggesting(
    { name: "zone", required: false, placeholder: "Optional" },
    Intl.supportedValuesOf("timeZone"),
  );
  const inputs = [
    field("GPX file", h("input", { name: "file", type: "file", accept: ".gpx", required: true })),
    field(
      "The camera's time zone",
      zones,
      "For photos that do not say theirs. Otherwise it is where the track begins.",
    ),
  ];
  ask("Place along a track", inputs, "Place", async ({ file, zone }) => {
    const answer = await post("/api/geotag", { documents: ids(hits), track: await file.text(), zone: zone || null });
    const skipped = answer.skipped ? ` ${count(answer.skipped, "item")} had a position, or lay off the track.` : "";
    if (answer.change) recorded(`Placed ${count(answer.placed, "item")}.${skipped}`)(answer);
    else toast(`Nothing was placed.${skipped}`);
  });
}

/** `addressOf` gives the view of the thing under its new name. */
export function askRename(kind, old, addressOf, title = `Rename ${old}`) {
  const hint = `If another ${kind} has that name, the two become one.`;
  const input = suggesting({ name: "name", value: old }, knownValues(FIELDS[kind]));
  ask(title, field("Name", input, hint), "Rename", ({ name }) => {
    const typed = name.trim();
    const whole = kind === "tag" && !typed.startsWith("/") ? `/${typed}` : typed; // the field holds a tag's whole path
    return post("/api/rename", { kind, old, new: whole }).then(renamed(`Renamed ${old}.`, addressOf(typed)));
  });
}

/** Some photos show another person than their name says, perhaps one of the same name. */
export function askSomeoneElse(hits, old) {
  const hint = "Keep the name for a second person who has it too: they get a number. A known name means that person.";
  const input = suggesting({ name: "name", value: old }, knownValues("who"));
  ask("This is someone else", field("Their name", input, hint), "Save", ({ name }) =>
    post("/api/rename", { kind: "person", old, new: name, only: ids(hits) }).then(
      recorded(`That is ${name === old ? "another " : ""}${name} now.`),
    ),
  );
}

export const stack = (hits) =>
  post("/api/stacks", { documents: ids(hits) }).then(recorded(`Stacked ${count(hits.length, "item")}.`));

export const unstack = (hits, whole) =>
  post("/api/stacks/remove", { documents: ids(hits), whole }).then(recorded("Unstacked."));

export function askTrash(hits, afterwards = () => {}) {
  const what = count(hits.length, "item");
  const advice = "The files go along, with their sidecars and RAW files. They wait in the trash until you empty it.";
  ask(`Move ${what} to the trash?`, h("p", advice), "Move to the trash", async () => {
    await post("/api/trash", { documents: ids(hits) }).then(recorded(`Moved ${what} to the trash.`));
    afterwards();
  });
}
