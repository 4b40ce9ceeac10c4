// Search by drawing. The hits follow each stroke.

import { address } from "../core/api.js";
import { h } from "../core/dom.js";
import { navigate } from "../core/router.js";
import { Results } from "../grid/results.js";
import { keepExample, keptExample } from "../search/examples.js";
import { hitList } from "../search/hits.js";
import { sketchPad } from "../search/pad.js";
import { heading } from "../ui/controls.js";
import { empty } from "../ui/states.js";

let drawn; // the key of the drawing that is on the pad

// One pad outlives the view, so that a stroke begun while the last one's hits arrive is not lost.
const pad = sketchPad(async (strokes, file) => {
  drawn = strokes.length ? await keepExample({ file, strokes }, drawn) : undefined;
  if (location.pathname === "/sketch")
    navigate(address("/sketch", { example: drawn }), { replace: true, inPlace: true });
});

export default async function sketch(parameters, signal) {
  const key = parameters.get("example") ?? undefined;
  const example = key && (await keptExample(key));
  if (key !== drawn) pad.load(example?.strokes ?? []);
  drawn = key;
  const hits = example
    ? await hitList(await Results.of({ sketch: true }, signal, { body: example.file }), signal, {
        compared: "Your sketch",
        advice: "Add more of the picture's colours.",
      })
    : empty(
        "pen",
        "Draw what you remember",
        "Patches of colour in the right places work best: a blue sky, green grass, a red bus.",
      );
  return {
    title: "Sketch",
    content: [heading("Search by sketch"), h("div.split.narrow", pad.element, h("div", hits))],
  };
}
