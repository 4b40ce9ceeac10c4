// The taxonomy, the visitor's tags, places and saved concepts as trees. An entry lists what it holds.

import { askRename } from "../annotate/tidying.js";
import { address, get, post, remove, request } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital, count, listed } from "../core/format.js";
import { searchAddress, term } from "../core/query.js";
import { navigate } from "../core/router.js";
import { Results } from "../grid/results.js";
import { hitList } from "../search/hits.js";
import { button, field, heading, tabs } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { done, recorded } from "../ui/journal.js";
import { empty } from "../ui/states.js";
import { tree } from "../ui/tree.js";

const ADVICE = {
  things: "A photo tagged dog, or in which the model sees one, is found under animal too.",
  tags: "Tags come from your files' keywords, or are added on a photo. A slash in one makes a hierarchy.",
  places: "Places come from the position in a photo, and from tags that say where.",
  concepts: "Refine a search with yes and no, and save it as a concept. It then finds such photos for good.",
};

export default async function tags(parameters, signal) {
  const show = parameters.get("show") in ADVICE ? parameters.get("show") : "things";
  const name = parameters.get("name");
  const queryOf = (key) =>
    show === "things"
      ? `${term("tag", key)} or ${term("suggested", key)}`
      : term({ tags: "tag", places: "where", concepts: "concept" }[show], key);
  const node = (label, key, rest) => ({
    name: label,
    key,
    href: address("/tags", { show, name: key }),
    children: [],
    ...rest,
  });
  const counted = (key) => () =>
    request("GET", address("/api/search", { q: queryOf(key), limit: 1 }), undefined, { signal }).then(({ headers }) =>
      Number(headers.get("X-Total")),
    );
  const concept = (one) =>
    node(capital(one.name), one.name, { children: one.children.map(concept), count: counted(one.name) });
  let nodes;
  if (show === "things") nodes = (await get("/api/taxonomy", {}, signal)).map(concept);
  else if (show === "concepts")
    nodes = (await get("/api/saved-concepts", {}, signal)).map((one) =>
      node(one.name, one.name, { count: counted(one.name), saved: one }),
    );
  else
    nodes = nested(
      await get("/api/completions", { text: show === "tags" ? "tag:" : "where:", limit: 20000 }, signal),
      node,
    );

  let listing = empty("tag", "Choose an entry", ADVICE[show]);
  if (name) {
    const results = await Results.of({ q: queryOf(name) }, signal);
    const saved = nodes.find(({ key }) => key === name)?.saved;
    const rename = () => askRename("tag", name, (path) => address("/tags", { show, name: path }));
    const actions = h(
      "div.actions",
      saved && conceptButtons(saved),
      show === "tags" && button("Rename", rename, { symbol: "pen", "data-key": "rename" }),
      button("Search in here", searchAddress(queryOf(name)), { symbol: "search" }),
    );
    listing = [
      h("div.actions", h("h2", `${capital(name)}: ${count(results.total, "item")}`), actions),
      await hitList(results, signal, { q: queryOf(name), advice: ADVICE[show] }),
    ];
  }
  const parts = Object.fromEntries(
    Object.keys(ADVICE).map((part) => [capital(part), address("/tags", { show: part })]),
  );
  return {
    title: capital(show),
    content: [
      heading(
        "Things and tags",
        null,
        show === "things" && button("Add a thing", () => askConcept(name), { symbol: "plus" }),
      ),
      tabs("Things and tags", parts, capital(show)),
      nodes.length
        ? h("div.split.listed", tree(capital(show), nodes, name), h("div", listing))
        : empty("tag", `No ${show} yet`, ADVICE[show]),
    ],
  };
}

/** Paths such as `A/B` as a tree. The server lists every level, each before those below it once sorted. */
function nested(values, node) {
  const [roots, byPath] = [[], new Map()];
  for (const { value, count: total } of values.sort((a, b) => a.value.localeCompare(b.value))) {
    const levels = value.split(/(?<!\\)\//);
    const parent = byPath.get(levels.slice(0, -1).join("/").toLowerCase());
    const child = node((parent ? levels.at(-1) : value).replaceAll("\\/", "/"), value, { count: total });
    byPath.set(value.toLowerCase(), child);
    (parent?.children ?? roots).push(child);
  }
  return roots;
}

function askConcept(parent) {
  const inputs = [
    field("Name", h("input", { name: "name", required: true, placeholder: "Beagle" })),
    field("It is a kind of", h("input", { name: "parent", value: parent, placeholder: "Dog" })),
    field("Synonyms", h("input", { name: "synonyms", placeholder: "Optional, with commas between them" })),
  ];
  ask("Add a thing to the taxonomy", inputs, "Add", ({ name, ...more }) =>
    post("/api/taxonomy", { name, parents: listed(more.parent), synonyms: listed(more.synonyms) }).then(
      recorded(`Added ${name}.`),
    ),
  );
}

function conceptButtons(saved) {
  const { name, yes, no, by, learner, region } = saved;
  const wanted = region ? { like: yes[0], region: region.join(), yes: yes.slice(1), refine: "on" } : { yes };
  const discard = async () => {
    await remove("/api/saved-concepts", { name });
    await navigate("/tags?show=concepts", { replace: true });
    done(`Deleted ${name}.`, () => post("/api/saved-concepts", saved));
  };
  return [
    button("Teach it more", searchAddress("", { ...wanted, no, by, learner, concept: name }), { symbol: "yes" }),
    button("Delete", discard),
  ];
}
