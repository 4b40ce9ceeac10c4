// SPARQL over all that the visitor may see.

import { address, request } from "../core/api.js";
import { h } from "../core/dom.js";
import { count } from "../core/format.js";
import { navigate } from "../core/router.js";
import { button, cover, form, heading } from "../ui/controls.js";
import { notice } from "../ui/states.js";

const DOCUMENTS = /^urn:humlens:document:(.+)$/;
const ROWS_SHOWN = 1000;
const EXAMPLES = {
  "Photos of animals":
    "SELECT DISTINCT ?photo ?file WHERE {\n  ?photo hl:depicts ?thing ; hl:fileName ?file .\n  ?thing a hl:Animal .\n} LIMIT 100",
  "Who is in most photos":
    "SELECT ?name (COUNT(DISTINCT ?photo) AS ?photos) WHERE {\n  ?photo hl:depicts ?person .\n  ?person a hl:Person ; hl:name ?name .\n} GROUP BY ?name ORDER BY DESC(?photos)",
  "Parents with their children":
    "SELECT ?photo ?parent ?child WHERE {\n  ?photo hl:depicts ?a, ?b .\n  ?a hl:isParent ?b ; hl:name ?parent .\n  ?b hl:name ?child .\n} LIMIT 100",
  "Titles in Dublin Core":
    "SELECT ?document ?title WHERE {\n  ?document dc:title ?title .\n} ORDER BY ?title LIMIT 100",
  "All about one photo":
    "CONSTRUCT { ?photo ?property ?value } WHERE {\n  { SELECT ?photo WHERE { ?photo a ma:Image } LIMIT 1 }\n  ?photo ?property ?value .\n}",
};

const consoleAddress = (query) => address("/console", { query });

export default async function sparqlConsole(parameters, signal) {
  const query = parameters.get("query");
  const run = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && editor.form.requestSubmit();
  const editor = h(
    "textarea.code",
    {
      name: "query",
      rows: 8,
      required: true,
      spellcheck: "false",
      "aria-label": "Query",
      "data-key": "query",
      onkeydown: run,
    },
    query ?? Object.values(EXAMPLES)[0],
  );
  const examples = Object.entries(EXAMPLES).map(([label, text]) => h("a.facet", { href: consoleAddress(text) }, label));
  const controls = h(
    "div.actions",
    button("Run", null, { type: "submit", primary: true, symbol: "play", "data-key": "run" }),
    h("span.muted.wide-only", "or Ctrl+Enter"),
  );
  return {
    title: "SPARQL",
    content: h(
      "div.stack",
      heading(
        "SPARQL",
        "Read-only, with inferred statements. The prefixes hl, rdf, rdfs, owl, xsd, dc and ma are declared.",
      ),
      h("nav.facets", { "aria-label": "Examples" }, examples),
      form("form.stack", (values) => navigate(consoleAddress(values.query)), editor, controls),
      query &&
        (await answer(query, signal).catch((error) =>
          error.status > 0 ? h("div", { role: "alert" }, notice(error.message, "warning")) : Promise.reject(error),
        )),
    ),
  };
}

const asking = (query, accept, signal) =>
  request("POST", "/sparql", new Blob([query], { type: "application/sparql-query" }), {
    signal,
    headers: { Accept: accept },
  });

async function answer(query, signal) {
  const response = await asking(query, "text/turtle, application/sparql-results+json", signal);
  const notes = JSON.parse(response.headers.get("X-Notes") ?? "[]").map((note) => notice(note, "warning"));
  return [notes, await shown(response, query, signal)];
}

async function shown(response, query, signal) {
  const scrolling = (content) => h("div.answer", { tabindex: 0, role: "region", "aria-label": "Answer" }, content);
  if (!response.headers.get("Content-Type").includes("json"))
    return scrolling(h("pre.code", (await response.text()) || "No statements."));
  const { head, results, boolean } = await response.json();
  if (!results) return h("h2", boolean ? "Yes" : "No");
  const download = async () => {
    const href = URL.createObjectURL(await (await asking(query, "text/csv", signal)).blob());
    h("a", { href, download: "answer.csv" }).click();
    URL.revokeObjectURL(href);
  };
  const total = results.bindings.length;
  const lines = results.bindings.slice(0, ROWS_SHOWN).map((binding) =>
    h(
      "tr",
      head.vars.map((name) => h("td", cell(binding[name]))),
    ),
  );
  return [
    h(
      "div.actions",
      h("h2", count(total, "row")),
      total > ROWS_SHOWN && h("span.muted", `The first ${ROWS_SHOWN} are shown.`),
      total > 0 && button("Download CSV", download, { symbol: "download" }),
    ),
    total
      ? scrolling(
          h(
            "table",
            h(
              "thead",
              h(
                "tr",
                head.vars.map((name) => h("th", name)),
              ),
            ),
            h("tbody", lines),
          ),
        )
      : h("p.muted", "Nothing in the library fits. Try leaving a line of the pattern out."),
  ];
}

function cell(bound) {
  const id = bound?.type === "uri" && bound.value.match(DOCUMENTS)?.[1];
  if (id) return h("a", { href: `/documents/${id}`, "aria-label": `Open ${id}` }, cover(id, "text"));
  return bound?.type === "uri" ? bound.value.replace("urn:humlens:ontology#", "hl:") : bound?.value;
}
