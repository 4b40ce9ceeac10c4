// Saying who faces are. `faces` are the ids of faces or of groups, and every edit is in the journal.

import { knownValues } from "../annotate/annotations.js";
import { address, get, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { count } from "../core/format.js";
import { field } from "../ui/controls.js";
import { ask, dialog, suggesting } from "../ui/dialog.js";
import { recorded } from "../ui/journal.js";

const OFFERED_GROUPS = 200;

export const groupAddress = (group) => address("/people", { group });

export const portraitOf = (face) =>
  h("span.cover", h("img", { src: `/api/faces/${face.id}/picture`, alt: "", loading: "lazy" }));

/** What follows a face's name if nobody has confirmed it. */
export const doubtOf = ({ automatic, confidence }) => (automatic ? `? ${Math.round(100 * confidence)}%` : "");

export const captionOf = (face) => (face.name ?? "Unnamed") + doubtOf(face);

export const say = (action, faces, more) => post(`/api/faces/${action}`, { faces, ...more });

export const confirm = (faces) => say("confirm", faces).then(recorded("Confirmed."));
export const reject = (faces, name) => say("reject", faces).then(recorded(`That is not ${name}.`));
export const takeOut = (faces) => say("take-out", faces).then(recorded("Taken out of the group."));
export const hide = (faces, hidden = true) =>
  say("hide", faces, { hidden }).then(recorded(hidden ? "Hidden." : "Shown again."));

export const nameInput = (attributes) => suggesting({ name: "name", ...attributes }, knownValues("who"));

export const askName = (faces, title = "Who is this?") =>
  ask(title, field("Name", nameInput(), "Like faces get the name automatically."), "Save", ({ name }) =>
    say("name", faces, { name }).then(recorded(`That is ${name.trim()}.`)),
  );

/** Choose the person or group that one group is the same as. `merged` gets the answer and that choice. */
export async function askMerge(group, merged) {
  const others = (await get("/api/faces", { sample: 1, limit: OFFERED_GROUPS })).filter(({ id }) => id !== group.id);
  const choice = (other) =>
    h(
      "li",
      h(
        "button.card",
        { onclick: () => say("merge", [other.id, group.id]).then((answer) => (box.close(), merged(answer, other))) },
        portraitOf(other.faces[0]),
        h("span", other.name ?? count(other.size, "face")),
      ),
    );
  const box = dialog(
    "Who is the same person?",
    others.length ? h("ul.faces.portraits", others.map(choice)) : h("p", "There is no other group."),
  );
}
