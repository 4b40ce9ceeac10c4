// People and events, and how people are related.

import { knownValues } from "../annotate/annotations.js";
import { askRename } from "../annotate/tidying.js";
import { absent, address, documentAddress, get, post, remove } from "../core/api.js";
import { boxStyle, clamp, h } from "../core/dom.js";
import { on } from "../core/events.js";
import { count } from "../core/format.js";
import { searchAddress, term } from "../core/query.js";
import { refresh } from "../core/router.js";
import { groupAddress, portraitOf } from "../faces/actions.js";
import { faceGroup } from "../faces/group.js";
import { faceOverview, hiddenStrangers } from "../faces/overview.js";
import { Grid } from "../grid/grid.js";
import { Results } from "../grid/results.js";
import {
  button,
  card,
  cards,
  coverOfSearch,
  field,
  heading,
  iconButton,
  panel,
  row,
  rows,
  select,
  tabs,
} from "../ui/controls.js";
import { ask, suggesting } from "../ui/dialog.js";
import { recorded, renamed } from "../ui/journal.js";
import { empty } from "../ui/states.js";

const PARTS = { People: "/people", Events: "/people?show=events" };

const eventAddress = (event) => address("/people", { event });
const personAddress = (name) => address("/people", { name });

/** `isMother` reads "is mother of". */
function inWords(property) {
  const words = property.replace(/^\w+:/, "").replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return /^is (?!.* (of|to|in|with)$)/.test(words) ? `${words} of` : words;
}

export default async function people(parameters, signal) {
  if (parameters.has("name")) return person(parameters.get("name"), signal);
  if (parameters.has("event")) return event(parameters.get("event"), signal);
  if (parameters.has("group")) return faceGroup(parameters, signal);
  if (parameters.get("show") === "events") return events(signal);
  if (parameters.get("show") !== "hidden") return everyone(parameters, signal);
  return { title: "Hidden strangers", content: [heading("Hidden strangers"), await hiddenStrangers(signal)] };
}

function overview(part, actions, ...content) {
  return { title: part, content: [heading(part, null, actions), tabs("People and events", PARTS, part), content] };
}

const nothingYet = (part, advice) =>
  empty(
    "people",
    `No ${part} yet`,
    `Open a photo or select several, and add ${advice}`,
    button("Go to your photos", "/"),
  );

async function everyone(parameters, signal) {
  const [named, faces] = await Promise.all([get("/api/people", {}, signal), faceOverview(parameters, signal)]);
  on("indexed", ({ finished }) => finished && refresh(), signal);
  const groups = new Map(faces.groups.map((group) => [group.name?.toLowerCase(), group]));
  const items = named.map(({ name, documents }) =>
    card(personAddress(name), portrait(name, groups.get(name.toLowerCase())), name, count(documents, "item")),
  );
  const advice = "a person. Names that other programs wrote into your files come by themselves.";
  return overview(
    "People",
    [button("Add a relation", () => askRelation(), { symbol: "plus" }), faces.menu],
    faces.remark,
    items.length ? h("div.portraits", cards("People", items)) : !faces.groups.length && nothingYet("people", advice),
    faces.question,
    faces.strangers,
  );
}

async function events(signal) {
  const items = (await get("/api/completions", { text: "event:", limit: 5000 }, signal)).map((one) =>
    card(
      eventAddress(one.value),
      coverOfSearch(one.term, "calendar"),
      one.value.replaceAll("\\/", "/"),
      count(one.count, "item"),
    ),
  );
  return overview("Events", null, items.length ? h("div", cards("Events", items)) : nothingYet("events", "an event."));
}

async function person(name, signal) {
  const [results, statements, group] = await Promise.all([
    Results.of({ q: term("who", name) }, signal),
    get("/api/statements", { about: name, inferred: true }, signal),
    get("/api/faces/group", { group: `@${name}`, limit: 1 }, signal).catch(absent),
  ]);
  const link = (other) => (other === name ? other : h("a", { href: personAddress(other) }, other));
  const relation = ({ because, ...statement }) => {
    const retract = () => remove("/api/statements", statement).then(recorded("Removed the relation."));
    const removal =
      !because.length &&
      iconButton("close", `Remove: ${statement.subject} ${inWords(statement.property)} ${statement.value}`, retract);
    return row(
      null,
      [link(statement.subject), ` ${inWords(statement.property)} `, link(statement.value)],
      [because.join(" ")],
      removal,
    );
  };
  const [stated, inferred] = [false, true].map((follows) =>
    statements.filter(({ property, because }) => property !== "a" && because.length > 0 === follows).map(relation),
  );
  const following =
    inferred.length > 0 &&
    h(
      "details",
      h("summary.muted", `${count(inferred.length, "more relation")} that follow`),
      rows("Inferred relations", inferred),
    );
  const head = heading(
    name,
    count(results.total, "item"),
    group &&
      button(
        group.automatic ? `Review ${count(group.automatic, "match", "matches")}` : "Faces",
        groupAddress(group.id),
        { symbol: "person" },
      ),
    button("Add a relation", () => askRelation(name), { symbol: "plus", "data-key": "relate" }),
    button("Rename", () => askRename("person", name, personAddress), { symbol: "pen", "data-key": "rename" }),
  );
  head.prepend(portrait(name, group));
  return {
    title: name,
    content: [
      h("div.portraits", head),
      stated.length + inferred.length > 0 &&
        h("div.page.relations", panel("Relations", rows("Relations", stated), following)),
      results.total
        ? new Grid(results, signal, { person: name }).element
        : empty("person", "In no photo yet", `Open a photo, and add ${name} to its people.`),
    ],
  };
}

async function askRelation(name) {
  const [properties, names] = [await get("/api/properties"), knownValues("who")];
  const choices = Object.fromEntries(
    properties.filter(({ takes }) => takes === "name").map((one) => [one.name, inWords(one.name)]),
  );
  const inputs = [
    field("Person", suggesting({ name: "subject", value: name }, names)),
    field("Relation", select(choices, "isParent", { name: "property" })),
    field("Other person", suggesting({ name: "value" }, names)),
  ];
  ask("Add a relation", inputs, "Save", (statement) =>
    statement.property === "owl:sameAs"
      ? merge(statement.subject, statement.value)
      : post("/api/statements", statement).then(recorded("Saved the relation.")),
  );
}

const merge = (old, name) =>
  post("/api/rename", { kind: "person", old, new: name }).then(
    renamed(`${old} is ${name} now.`, personAddress(name.trim())),
  );

async function event(name, signal) {
  const results = await Results.of({ q: term("event", name) }, signal);
  const plain = name.replaceAll("\\/", "/");
  const rename = button("Rename", () => askRename("event", plain, eventAddress), {
    symbol: "pen",
    "data-key": "rename",
  });
  const search = button("Search in here", searchAddress(term("event", name)), { symbol: "search" });
  return {
    title: plain,
    content: [heading(plain, count(results.total, "item"), search, rename), new Grid(results, signal).element],
  };
}

const portrait = (name, group) => (group ? portraitOf(group.faces[0]) : cutFromPhoto(name));

/** A picture of someone, cut to their region in it if they have one. */
const cutFromPhoto = (name) =>
  coverOfSearch(term("who", name), "person", async (hit, picture) => {
    const statement = await get(documentAddress(hit.id, "annotations")).catch(absent);
    const box = statement?.find(
      ({ context, value, position }) => context === "who" && value.endsWith(name) && position?.box,
    )?.position.box;
    if (!box) return;
    const [left, top, width, height] = box;
    const side = Math.min(1.4 * Math.max(width, height), hit.width, hit.height);
    const [x, y] = [
      clamp(left + (width - side) / 2, 0, hit.width - side),
      clamp(top + (height - side) / 2, 0, hit.height - side),
    ];
    Object.assign(picture.style, {
      position: "absolute",
      ...boxStyle([-x, -y, hit.width, hit.height].map((pixels) => pixels / side)),
    });
  });
