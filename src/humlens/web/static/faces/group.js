// One group's faces, to name it and to weed it. The least sure automatic matches come first.

import { address, get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { clock, count, joined } from "../core/format.js";
import { changed, navigate } from "../core/router.js";
import { button, form, heading, iconButton } from "../ui/controls.js";
import { renamed } from "../ui/journal.js";
import {
  askMerge,
  askName,
  confirm,
  groupAddress,
  hide,
  nameInput,
  portraitOf,
  reject,
  say,
  takeOut,
} from "./actions.js";

const FACES = 200;

const personAddress = (name) => address("/people", { name });

export async function faceGroup(parameters, signal) {
  const limit = Number(parameters.get("faces")) || FACES;
  const group = await get("/api/faces/group", { group: parameters.get("group"), limit, doubtful: true }, signal);
  const title = group.name ? `Faces of ${group.name}` : group.hidden ? "A hidden stranger" : "Who is this?";
  const about = joined(count(group.size, "face"), group.automatic > 0 && `${group.automatic} automatic`);
  const bar = h("div.face-actions.actions", { role: "toolbar", "aria-label": "Selected faces" });
  const chosen = new Set();
  const choose = (face, isChosen) => {
    chosen[isChosen ? "add" : "delete"](face.id);
    fill(bar, chosen.size > 0 && selectionActions([...chosen], group));
  };
  const more = () => navigate(changed({ faces: limit + 5 * FACES }), { replace: true, inPlace: true });
  return {
    title,
    content: [
      heading(title, about, groupActions(group)),
      !group.name && naming(group),
      h(
        "ul.faces",
        { "aria-label": "Faces" },
        group.faces.map((face) => tile(face, choose)),
      ),
      group.size > limit && button("Show more", more),
      bar,
    ],
  };
}

function groupActions(group) {
  const { id, name, hidden, automatic } = group;
  const merged = (answer, other) => renamed("Merged.", groupAddress(name && !other.name ? id : other.id))(answer);
  return [
    automatic > 0 && button("Confirm all", () => confirm([id]), { symbol: "check", primary: true }),
    name && button("Photos", personAddress(name), { symbol: "photo" }),
    button("Merge", () => askMerge(group, merged), { symbol: "people" }),
    !name && button(hidden ? "Show again" : "Hide", () => hide([id], !hidden), { "data-key": "hide" }),
  ];
}

const naming = ({ id }) =>
  form(
    "form.inline.naming",
    ({ name }) => say("name", [id], { name }).then(renamed(`That is ${name.trim()}.`, "/people")),
    nameInput({ placeholder: "Their name", "aria-label": "Name", "data-key": "name" }),
    button("Save", null, { type: "submit", primary: true }),
  );

function tile(face, choose) {
  const file = joined(face.path.split(/[\\/]/).at(-1), face.start !== null && clock(face.start));
  const box = h("input", { type: "checkbox", "aria-label": file, onchange: () => choose(face, box.checked) });
  return h(
    "li",
    h("label", portraitOf(face), box),
    face.automatic &&
      h("span.doubt", { title: "An automatic match" }, `Automatic, ${Math.round(100 * face.confidence)}%`),
    iconButton("photo", `Open ${file}`, address(`/documents/${face.document}`, { at: face.start })),
  );
}

const selectionActions = (faces, { name, automatic }) => [
  h("strong", count(faces.length, "face")),
  automatic > 0 && button("Confirm", () => confirm(faces), { primary: true }),
  name && button("Not this person", () => reject(faces, name)),
  button("Take out", () => takeOut(faces)),
  button(name ? "Someone else" : "Name", () => askName(faces)),
];
