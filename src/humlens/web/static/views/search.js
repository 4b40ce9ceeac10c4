// The hits of a search. Its every part is in the address.

import { shareEntries } from "../annotate/sharing.js";
import { documentAddress, get, idOf, pictureAddress, put } from "../core/api.js";
import { boxStyle, h } from "../core/dom.js";
import { capital, count, titleOf } from "../core/format.js";
import { changed, navigate } from "../core/router.js";
import { Results } from "../grid/results.js";
import { playButtons } from "../music/buttons.js";
import { keptExample, lostExample } from "../search/examples.js";
import { chooser, facets } from "../search/facets.js";
import { answered, judgements, verdictButtons, withoutGone } from "../search/feedback.js";
import { hitList } from "../search/hits.js";
import { readingChips } from "../search/reading.js";
import { button, cover, field, heading, iconButton, menuButton } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { recorded } from "../ui/journal.js";
import { empty } from "../ui/states.js";
import { toast } from "../ui/toasts.js";

const SPACE_NAMES = { mpeg7: "All MPEG-7 descriptors", sketch: "Layout", region: "Any part" };

export default async function search(parameters, signal) {
  try {
    const view = await hitsView(parameters, signal);
    await answered();
    return view;
  } catch (error) {
    const rest = [403, 404].includes(error.status) && (await withoutGone(parameters, signal));
    if (rest) {
      toast("Examples that are no longer in the library, or that you may not view, are left out.");
      navigate(rest, { replace: true, inPlace: true });
      return {};
    }
    if (parameters.has("example") && error.status && error.status < 500) return refusedExample(error);
    throw error;
  }
}

const withoutExample = () =>
  changed({ like: null, example: null, region: null, by: null, yes: null, no: null, learner: null });

const refusedExample = (error) => ({
  title: "Search",
  content: h(
    "div",
    { role: "alert" },
    empty("warning", "That cannot be searched for", error.message, button("Search without the file", withoutExample())),
  ),
});

async function hitsView(parameters, signal) {
  const { q = "", by, region, learner, propose, refine, example: key } = Object.fromEntries(parameters);
  const [like, yes, no] = ["like", "yes", "no"].map((name) => parameters.getAll(name));
  const example = key && (await keptExample(key));
  if (key && !example) return lostExample();
  const file = example?.file;
  const asked = { q, like, by, region, yes, no, learner, name: file?.name };
  const [results, original, reading] = await Promise.all([
    Results.of({ ...asked, propose }, signal, { body: file }),
    like.length > 0 && get(documentAddress(idOf(like[0])), {}, signal),
    readingChips(q, signal),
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
  if (byExample) head.prepend(shownExample(like[0], original, example, region, signal));
  const spaces = (byExample || judged) && first?.kind !== "audio" && (await spaceChooser(by, signal));
  const compared = byExample ? "The example" : judged && "Your answers";
  const advice = byExample ? "Try another example, or compare by something else." : undefined;
  return {
    title,
    content: h(
      refining ? "div.judging" : "div",
      head,
      reading,
      first && facets(propose ? { q } : asked, signal, { ranked: !filtered, file }, spaces),
      await hitList(results, signal, {
        q,
        compared,
        advice,
        extras: (hit, index) => verdictButtons(parameters, hit, index),
      }),
      refining && judgements(parameters, chooser, file),
    ),
  };
}

async function spaceChooser(by, signal) {
  const name = (space) => SPACE_NAMES[space] ?? capital(space);
  const spaces = (await get("/api/language", {}, signal)).spaces.filter((space) => space !== "melody");
  return chooser(
    by ? name(by) : "Compare by",
    spaces.map((space) => [name(space), null, { by: space }]),
    "Compare by",
  );
}

function shownExample(like, original, example, region, signal) {
  let picture = cover(null, "music");
  if (example ? example.file.type.startsWith("image/") : original.thumbnail) {
    const src = example ? URL.createObjectURL(example.file) : pictureAddress(like);
    signal.addEventListener("abort", () => URL.revokeObjectURL(src));
    picture = h("img", { src, alt: "The example", onerror: (event) => event.target.replaceWith(cover()) });
  }
  const box =
    region && original && region.split(",").map((part, i) => part / (i % 2 ? original.height : original.width));
  return h(
    "div.example",
    h("div", picture, box && h("div.outline", { style: boxStyle(box) })),
    iconButton("close", "Search without the example", withoutExample()),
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
