// The faces of a photo or video, for its owner: outlined with their names, and listed among its details.

import { absent, address, documentAddress, get } from "../core/api.js";
import { boxStyle, fill, h } from "../core/dom.js";
import { clock, joined } from "../core/format.js";
import { searchAddress } from "../core/query.js";
import {
  askName,
  captionOf,
  confirm,
  doubtOf,
  groupAddress,
  hide,
  portraitOf,
  reject,
  takeOut,
} from "../faces/actions.js";
import { menu, part } from "../ui/controls.js";

export const facesOf = async ({ id, kind, access }, signal) =>
  (access.own &&
    ["photo", "video"].includes(kind) &&
    (await get(documentAddress(id, "faces"), {}, signal).catch(absent))) ||
  [];

function entries({ id, document, name, automatic, group, region, start }) {
  return [
    automatic && ["check", `Yes, this is ${name}`, () => confirm([id])],
    name && ["no", `Not ${name}`, () => reject([id], name)],
    ["pen", name ? "Someone else" : "Add a name", () => askName([id])],
    ["people", "All faces of this person", groupAddress(group)],
    start === null
      ? ["search", "Search by this face", searchAddress("", { like: document, region: region.join(), by: "face" })]
      : ["play", `Play from ${clock(start)}`, address(`/documents/${document}`, { at: start })],
    !name && ["minus", "Take out of its group", () => takeOut([id])],
    !name && ["close", "Hide this stranger", () => hide([id])],
  ];
}

const opener = (spec, face, ...content) =>
  h(
    `button${spec}`,
    { "aria-haspopup": "menu", onclick: (event) => menu(event.currentTarget, entries(face)) },
    content,
  );

/** A name is centred below its face, but stays within the picture. A long one is cut short, and its doubt never. */
function outline(face, box) {
  const middle = 100 * (box[0] + box[2] / 2);
  const label = opener("", face, h("span", face.name ?? "Unnamed"), doubtOf(face));
  label.style.translate = `clamp(${-middle}cqw, -50%, ${100 - middle}cqw - 100%)`;
  const kind = face.automatic ? ".automatic" : face.name ? "" : ".unnamed";
  return h(`div.face-outline${kind}`, { style: boxStyle(box) }, label);
}

/** The layer to lay over a photo. `update` draws it, and returns the annotations that it has not drawn. */
export function faceLayer() {
  const layer = h("div.regions.face-outlines");
  const update = ({ faces, annotations, width, height }) => {
    const boxOf = ({ region }) => region.map((pixels, i) => pixels / (i % 2 ? height : width));
    const outlines = faces.map((face) => outline(face, boxOf(face)));
    fill(layer, outlines);
    return annotations.filter((annotation) => !faces.some((face) => isNameOf(annotation, face)));
  };
  return { layer, update };
}

function isNameOf({ context, value, position }, { name, automatic, region }) {
  if (context !== "who" || !position?.box || !name || automatic || !value.endsWith(name)) return false;
  return [0, 1].every(
    (i) => region[i] < position.box[i] + position.box[i + 2] && position.box[i] < region[i] + region[i + 2],
  );
}

/** A video lists each person once, where they are first seen. */
export function facesPart({ faces }) {
  const firsts = faces.filter(
    (face) => face.start === null || face === faces.find(({ group }) => group === face.group),
  );
  const item = (face) =>
    h(
      "li",
      opener(
        ".card",
        face,
        portraitOf(face),
        h("span", joined(captionOf(face), face.start !== null && clock(face.start))),
      ),
    );
  return firsts.length > 0 && part("Faces", null, h("ul.faces.portraits", { "aria-label": "Faces" }, firsts.map(item)));
}
