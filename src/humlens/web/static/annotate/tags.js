// Tagging documents, and taking tags off.

import { documentAddress, get, post, remove } from "../core/api.js";
import { count } from "../core/format.js";
import { field, select } from "../ui/controls.js";
import { ask, suggesting } from "../ui/dialog.js";
import { done } from "../ui/toasts.js";

export const CONTEXTS = { misc: "Any", who: "Who", what: "What", where: "Where", when: "When" };
export const TAG_SYMBOLS = { who: "person", where: "place", when: "calendar" };

const add = (id, { name, context, region }) => post(documentAddress(id, "tags"), { names: [name], context, region });
const takeOff = (id, name) => remove(documentAddress(id, "tags"), { name });

export const knownValues = (name) => get("/api/completions", { text: `${name}:`, limit: 500 }).then((offers) => offers.map(({ value }) => value));

export async function tag(hits, wanted) {
  for (const { id } of hits) await add(id, wanted);
  done(`Tagged ${count(hits.length, "item")}.`, () => Promise.all(hits.map(({ id }) => takeOff(id, wanted.name))));
}

export async function untag({ id }, existing) {
  await takeOff(id, existing.name);
  done("Removed the tag.", () => add(id, existing));
}

export function askTag(hits, region) {
  const inputs = [
    field("Tag", suggesting({ name: "name" }, knownValues("tag")), "A slash makes a hierarchy, as in Places/Belgium/Ghent."),
    field("It says", select(CONTEXTS, "misc", { name: "context" })),
  ];
  ask(region ? "Tag this region" : "Add a tag", inputs, "Tag", (values) => tag(hits, { ...values, region }));
}
