// Yes and no on hits. The judgements are in the address, so Back takes the last one back.

import { post } from "../core/api.js";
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

/** `verdict` is "yes", "no", or null to take a judgement back. */
function judge(parameters, id, verdict) {
  const side = (name) => [...parameters.getAll(name).filter((other) => other !== id), name === verdict && id];
  return navigate(changed({ yes: side("yes"), no: side("no") }), { inPlace: true });
}

export function verdictButtons(parameters, hit, index) {
  if (parameters.getAll("like").includes(hit.id)) return null;
  const buttons = [
    ["yes", "Yes, like"],
    ["no", "No, not like"],
  ].map(([verdict, words]) => {
    const pressed = parameters.getAll(verdict).includes(hit.id);
    const attributes = { "aria-pressed": pressed, "data-key": `${verdict} ${index}`, "data-verdict": true };
    return iconButton(
      verdict,
      `${words} ${titleOf(hit)}`,
      () => judge(parameters, hit.id, pressed ? null : verdict),
      attributes,
    );
  });
  return h("span.inline", buttons);
}

/** What has been judged, and what can be done with that. It keeps its height, so that hits do not jump. */
export function judgements(parameters, chooser) {
  const judged = ["yes", "no"].flatMap((verdict) =>
    parameters.getAll(verdict).map((id, i) =>
      h(
        `button.judged.${verdict}`,
        {
          type: "button",
          title: "Take this back",
          "aria-label": `Take back ${verdict} ${i + 1}`,
          onclick: () => judge(parameters, id, null),
        },
        cover(id),
      ),
    ),
  );
  const proposing = parameters.has("propose");
  const learners = Object.entries(LEARNERS).map(([learner, label]) => [label, null, changed({ learner })]);
  const wanted = [...parameters.getAll("like"), ...parameters.getAll("yes")];
  return h(
    "div.refining",
    { role: "group", "aria-label": "Refine" },
    h("div.verdicts", judged.length ? judged : h("span.muted", "Answer yes or no on some hits, and the rest follow.")),
    judged.length > 0 && chooser(LEARNERS[parameters.get("learner") ?? "radial"], learners, "Learner"),
    button(proposing ? "Show the best" : "Ask me the hard ones", changed({ propose: !proposing && "true" })),
    button("Save as concept", () => saveConcept(parameters, wanted), { primary: true, disabled: !wanted.length }),
  );
}

function saveConcept(parameters, yes) {
  const hint = "Search for concept:NAME to find such things, also among those you add later.";
  const { by, learner, concept } = Object.fromEntries(parameters); // `concept` names one that is being taught more
  ask(
    "Save as concept",
    field("Name", h("input", { name: "name", required: true, value: concept }), hint),
    "Save",
    async ({ name }) => {
      await post("/api/saved-concepts", {
        name,
        yes,
        no: parameters.getAll("no"),
        by,
        learner,
        replace: name === concept,
      });
      await navigate(searchAddress(term("concept", name.trim())));
      done(`Saved the concept ${name}.`);
    },
  );
}
