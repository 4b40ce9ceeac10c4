// The hits of a search. Its every part is in the address.

import { shareEntries } from "../annotate/sharing.js";
import { documentAddress, get, put } from "../core/api.js";
import { boxStyle, h } from "../core/dom.js";
import { capital, count, titleOf } from "../core/format.js";
import { changed, navigate } from "../core/router.js";
import { Results } from "../grid/results.js";
import { playButtons } from "../music/buttons.js";
import { keptExample, lostExample } from "../search/examples.js";
import { chooser, facets } from "../search/facets.js";
import { judgements, verdictButtons } from "../search/feedback.js";
import { hitList } from "../search/hits.js";
import { button, cover, field, heading, iconButton, menuButton } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { recorded } from "../ui/journal.js";

const SPACE_NAMES = { mpeg7: "All MPEG-7 descriptors", sketch: "Layout", region: "Any part" };

export default async function search(parameters, signal) {
  const { q = "", by, region, learner, propose, refine, example: key } = Object.fromEntries(parameters);
  const [like, yes, no] = ["like", "yes", "no"].map((name) => parameters.getAll(name));
  const example = key && (await keptExample(key));
  if (key && !example) return lostExample();
  const [results, original] = await Promise.all([
    Results.of({ q, like, by, region, yes, no, learner, propose, name: example?.file.name }, signal, {
      body: example?.file,
    }),
    like.length > 0 && get(documentAddress(like[0]), {}, signal),
  ]);
  const first = await results.at(0);
  const [byExample, judged] = [Boolean(original || example), yes.length + no.length > 0];
  const title = byExample
    ? `Like ${like.length > 1 ? "these" : region ? "this part" : original ? titleOf(original) : example.file.name}`
    : q || "Everything";
  const filtered = !byExample && !judged && !propose && (first?.score ?? 1) === 1;
  const refining = Boolean(refine || judged || propose);
  const toggle = () =>
    navigate(
      changed(
        refining
          ? { refine: null, yes: null, no: null, propose: null, learner: null, by: byExample && by }
          : { refine: "on" },
      ),
      { inPlace: true },
    );
  const head = heading(
    title,
    filtered ? count(results.total, "result") : propose ? "Those whose answer teaches most" : "Best first",
    first?.kind === "audio" && first.confident && playButtons(results)[0],
    first && button("Refine", toggle, { symbol: "yes", "aria-pressed": refining, "data-key": "refine" }),
    first &&
      q &&
      !byExample &&
      !judged &&
      menuButton("More", () => [["plus", "Save this search", () => save(q)], ...shareEntries({ query: q })]),
  );
  if (byExample) head.prepend(shownExample(original, example, region, signal));
  const spaces = (byExample || judged) && first?.kind !== "audio" && (await spaceChooser(by, signal));
  const compared = byExample ? "The example" : judged && "Your answers";
  const advice = byExample ? "Try another example, or compare by something else." : undefined;
  return {
    title,
    content: h(
      refining ? "div.judging" : "div",
      head,
      first && facets(q, signal, { ranked: !filtered, kind: byExample && first.kind }, spaces),
      await hitList(results, signal, {
        q,
        compared,
        advice,
        extras: (hit, index) => verdictButtons(parameters, hit, index),
      }),
      refining && judgements(parameters, chooser),
    ),
  };
}

async function spaceChooser(by, signal) {
  const name = (space) => SPACE_NAMES[space] ?? capital(space);
  const spaces = (await get("/api/language", {}, signal)).spaces.filter((space) => space !== "melody");
  return chooser(
    by ? name(by) : "Compare by",
    spaces.map((space) => [name(space), null, changed({ by: space })]),
    "Compare by",
  );
}

function shownExample(original, example, region, signal) {
  let picture = cover(null, "music");
  if (example ? example.file.type.startsWith("image/") : original.thumbnail) {
    const src = example ? URL.createObjectURL(example.file) : documentAddress(original.id, "thumbnail");
    signal.addEventListener("abort", () => URL.revokeObjectURL(src));
    picture = h("img", { src, alt: "The example", onerror: (event) => event.target.replaceWith(cover()) });
  }
  const box =
    region && original && region.split(",").map((part, i) => part / (i % 2 ? original.height : original.width));
  const without = changed({ like: null, example: null, region: null, by: null, yes: null, no: null, learner: null });
  return h(
    "div.example",
    h("div", picture, box && h("div.outline", { style: boxStyle(box) })),
    iconButton("close", "Search without the example", without),
  );
}

function save(query) {
  ask(
    "Save this search",
    field("Name", h("input", { name: "name", required: true }), "It is kept with your albums, and stays up to date."),
    "Save",
    ({ name }) => put("/api/collections/searches", { name, query }).then(recorded(`Saved as ${name}.`)),
  );
}
