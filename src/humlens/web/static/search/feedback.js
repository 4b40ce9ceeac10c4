// Yes and no on hits. The judgements are in the address, so Back takes the last one back.

import { absent, address, documentAddress, exampleOf, get, idOf, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { titleOf } from "../core/format.js";
import { searchAddress, term } from "../core/query.js";
import { changed, navigate } from "../core/router.js";
import { button, cover, field, iconButton } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { done } from "../ui/journal.js";

const LEARNERS = {
  radial: "Radial kernel",
  polynomial: "Polynomial kernel",
  linear: "Linear kernel",
  probabilistic: "Probabilistic",
};

/** The address runs ahead of the view while hits are reranked, so every answer starts from the address. */
const asked = () => new URLSearchParams(location.search);

let pressing = null;

/** Resolves once no answer is half given: a button that is redrawn between press and release never gets its click. */
export const answered = () => pressing;

function holdView() {
  pressing = new Promise((resolve) => {
    const lifted = new AbortController();
    for (const name of ["pointerup", "pointercancel", "blur"])
      addEventListener(name, () => (lifted.abort(), setTimeout(resolve, 50)), { signal: lifted.signal });
  });
}

/** The address without the examples that are gone or may not be viewed. Null if none is, or if nothing would be left. */
export async function withoutGone(parameters, signal) {
  const names = ["like", "yes", "no"];
  const ids = names.flatMap((name) => parameters.getAll(name));
  const found = await Promise.all(ids.map((id) => get(documentAddress(idOf(id)), {}, signal).catch(absent)));
  const kept = ids.filter((_, i) => found[i]?.access.content === "view");
  const isRefinement = parameters.has("yes") || parameters.has("no");
  if (kept.length === ids.length || !(kept.length || isRefinement)) return null;
  const sides = Object.fromEntries(
    names.map((name) => [name, parameters.getAll(name).filter((id) => kept.includes(id))]),
  );
  const keepsExample = parameters.has("example") || kept.includes(parameters.get("like"));
  const region = keepsExample && parameters.get("region");
  const by = (keepsExample || kept.length > 0) && parameters.get("by");
  return changed({ ...sides, region, by, refine: isRefinement && "on" });
}

/** `verdict` is "yes", "no", or null to take a judgement back. */
function judge(example, verdict) {
  const side = (name) => [
    ...asked()
      .getAll(name)
      .filter((other) => idOf(other) !== idOf(example)),
    name === verdict && example,
  ];
  const [yes, no] = [side("yes"), side("no")];
  const compares = [...yes, ...no].some(Boolean) || ["like", "example", "propose"].some((name) => asked().has(name));
  return navigate(changed({ yes, no, refine: "on", ...(!compares && { by: null }) }), { inPlace: true });
}

export function verdictButtons(parameters, hit, index) {
  const isAmong = (examples) => examples.map(idOf).includes(hit.id);
  if (isAmong(parameters.getAll("like"))) return null;
  const buttons = [
    ["yes", "Yes, like"],
    ["no", "No, not like"],
  ].map(([verdict, words]) => {
    const isGiven = () => isAmong(asked().getAll(verdict));
    const answer = ({ currentTarget }) => {
      const given = !isGiven();
      for (const each of buttons) each.ariaPressed = given && each === currentTarget;
      judge(exampleOf(hit), given ? verdict : null);
    };
    return iconButton(verdict, `${words} ${titleOf(hit)}`, answer, {
      "aria-pressed": isAmong(parameters.getAll(verdict)),
      "data-key": `${verdict} ${index}`,
      "data-verdict": true,
      onpointerdown: holdView,
    });
  });
  return h("span.inline", buttons);
}

/** What has been judged, and what can be done with that. It keeps its height, so that hits do not jump. */
export function judgements(parameters, chooser, file) {
  const judged = ["yes", "no"].flatMap((verdict) =>
    parameters.getAll(verdict).map((id, i) =>
      h(
        `button.judged.${verdict}`,
        {
          type: "button",
          title: "Take this back",
          "aria-label": `Take back ${verdict} ${i + 1}`,
          onclick: () => judge(id, null),
          onpointerdown: holdView,
        },
        cover(id),
      ),
    ),
  );
  const proposing = parameters.has("propose");
  const learners = Object.entries(LEARNERS).map(([learner, label]) => [label, null, { learner }]);
  const anyWanted = Boolean(file) || parameters.has("like") || parameters.has("yes");
  const propose = () => navigate(changed({ propose: !proposing && "true" }));
  return h(
    "div.refining",
    { role: "group", "aria-label": "Refine" },
    h("div.verdicts", judged.length ? judged : h("span.muted", "Answer yes or no on some hits, and the rest follow.")),
    judged.length > 0 && chooser(LEARNERS[parameters.get("learner") ?? "radial"], learners, "Learner"),
    button(proposing ? "Show the best" : "Ask me the hard ones", propose),
    button("Save as concept", () => saveConcept(asked(), file), { primary: true, disabled: !anyWanted }),
  );
}

function saveConcept(parameters, file) {
  // `concept` names one that is being taught more.
  const { q, region, by, learner, concept } = Object.fromEntries(parameters);
  const yes = [...parameters.getAll("like"), ...parameters.getAll("yes")];
  const hint = [
    "Search for concept:NAME to find such things, also among those you add later.",
    q && "It keeps your examples and answers, but not the words in the search field.",
  ].filter(Boolean);
  ask(
    "Save as concept",
    field("Name", h("input", { name: "name", required: true, value: concept }), hint.join(" ")),
    "Save",
    async ({ name }) => {
      const taught = { yes, no: parameters.getAll("no"), by, learner, replace: name === concept };
      await (file
        ? post(address("/api/saved-concepts/by-file", { ...taught, region, concept: name, name: file.name }), file)
        : post("/api/saved-concepts", { ...taught, region: region?.split(",").map(Number), name }));
      await navigate(searchAddress(term("concept", name.trim())));
      done(`Saved the concept ${name}.`);
    },
  );
}
