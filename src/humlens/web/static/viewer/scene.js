// A photo's labelled regions over it: the stored outlines at once, then those that follow its edges.

import { absent, documentAddress, get } from "../core/api.js";
import { fill, h, s } from "../core/dom.js";
import { searchAddress, term } from "../core/query.js";
import { iconButton } from "../ui/controls.js";
import { toast } from "../ui/toasts.js";

const HUES = { sky: 230, water: 270, grass: 125, tree: 160, building: 35 };
const LEAST_SHARE_NAMED = 0.02;
const LINGER_MILLISECONDS = 400; // exact outlines cost the server a second, so not while one flips through photos

let wanted = false; // holds from one photo to the next

const colourOf = (label) => {
  const hue = HUES[label] ?? [...label].reduce((sum, letter) => sum * 31 + letter.codePointAt(0), 0) % 360;
  return `oklch(0.82 ${label === "other" ? 0 : 0.14} ${hue})`;
};

/** The layer to lay over the picture, and the button that shows it. */
export function sceneLayer({ id }, signal) {
  const layer = h("div.labelled", { role: "group", "aria-label": "Scene regions" });
  const ask = (pixels) => get(documentAddress(id, "scene"), { pixels }, signal).catch(absent);
  let asked = false;

  async function show(next) {
    [wanted, tool.ariaPressed, layer.hidden] = [next, next, !next];
    if (!wanted || asked) return;
    asked = true;
    const stored = await ask(false);
    if (stored) fill(layer, drawn(stored.regions));
    await new Promise((resolve) => setTimeout(resolve, LINGER_MILLISECONDS));
    const exact = await ask(true);
    if (exact) fill(layer, drawn(exact.regions));
    else if (!stored) toast("Its scene is not labelled yet. A full scan does that.");
  }

  const toggle = () => show(!wanted);
  const tool = iconButton("layers", "Scene regions", toggle, { "data-key": "scene" });
  show(wanted);
  return { layer, tool, toggle };
}

function drawn(regions) {
  const shapes = regions.map(({ label, outline }) =>
    s("polygon", { points: outline.join(" "), style: { color: colourOf(label) } }),
  );
  const names = regions
    .filter(({ share, label }) => share >= LEAST_SHARE_NAMED && label !== "other")
    .map(({ label, share, outline }) => {
      const [x, y] = inside(outline);
      const style = { left: `${100 * x}%`, top: `${100 * y}%`, background: colourOf(label) };
      return h("a", { href: searchAddress(term("scene", label)), style }, `${label} ${Math.round(100 * share)}%`);
    });
  return [s("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true }, shapes), names];
}

/** The middle of the widest of a few level cuts through a polygon, whose centre may lie outside it. */
function inside(corners) {
  const ys = corners.map(([, y]) => y);
  const [top, bottom] = [Math.min(...ys), Math.max(...ys)];
  const cuts = [0.5, 0.35, 0.65, 0.2, 0.8].flatMap((depth) => {
    const y = top + depth * (bottom - top);
    const crossings = corners
      .flatMap(([x1, y1], i) => {
        const [x0, y0] = corners.at(i - 1);
        return y0 > y === y1 > y ? [] : x0 + ((x1 - x0) * (y - y0)) / (y1 - y0);
      })
      .sort((a, b) => a - b);
    return crossings.flatMap((x, i) =>
      i % 2
        ? { point: [(x + crossings[i - 1]) / 2, y], worth: (x - crossings[i - 1]) * (1 - Math.abs(depth - 0.5)) }
        : [],
    );
  });
  return cuts.sort((a, b) => b.worth - a.worth)[0]?.point ?? corners[0];
}
