// A photo: its thumbnail at once, then as sharp a picture as the zoom needs, with regions over it.

import { askTag } from "../annotate/tags.js";
import { documentAddress } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { titleOf } from "../core/format.js";
import { searchAddress } from "../core/query.js";
import { navigate } from "../core/router.js";
import { button, iconButton } from "../ui/controls.js";
import { empty } from "../ui/states.js";
import { boxStyle, marquee } from "./marquee.js";
import { zoomable } from "./zoom.js";

const SHOWN_BY_BROWSERS = /\.(jpe?g|png|webp|gif|avif)$/i;
const MEGAPIXELS = [4, 16, 64];

export const hiddenStage = () => ({
  element: h("div.stage", empty("offline", "Not shared with you", "You may know of this item, but not see or hear it. Ask its owner.")),
});

export function photoStage(shown, signal, { swiped }) {
  if (!shown.thumbnail) return hiddenStage();
  const picture = h("img", { src: documentAddress(shown.id, "thumbnail"), alt: shown.caption || titleOf(shown), draggable: "false" });
  const [regions, prompt] = [h("div.regions"), h("div.prompt")];
  const frame = h("div.frame", picture, regions);
  const element = h("div.stage.picture", frame, prompt);
  const keys = zoomable(element, frame, shown, signal, { swiped, zoomed: sharpener(shown, picture, signal) });
  const size = [shown.width, shown.height, shown.width, shown.height];
  const tool = iconButton("box", "Draw a box", () => keys.b(), { "aria-pressed": false });
  let layer = null;
  keys.b = () => {
    layer?.remove();
    layer = layer ? null : frame.appendChild(marquee());
    layer?.firstChild.focus();
    tool.ariaPressed = Boolean(layer);
    const region = () => layer.box.map((part, i) => Math.max(Math.round(part * size[i]), i > 1 ? 1 : 0));
    const find = () => navigate(searchAddress("", { like: shown.id, region: region().join() }));
    const name = () => (askTag([shown], region()), keys.b());
    fill(prompt, layer && [h("span", "Drag to draw a box"), button("Search by it", find, { primary: true }), button("Tag it", name), iconButton("close", "Cancel", keys.b)]);
  };
  prompt.addEventListener("pointerdown", (event) => event.preventDefault());
  const zooms = [iconButton("minus", "Zoom out", keys["-"]), iconButton("plus", "Zoom in", keys["+"])];
  for (const control of zooms) control.classList.add("wide-only");
  const update = ({ tags }) =>
    fill(regions, tags.filter((tag) => tag.region).map(({ name, region }) => h("div.region", { style: boxStyle(region.map((part, i) => part / size[i])) }, h("span", name))));
  return { element, keys, tools: [zooms, tool], update };
}

/** Returns what to call with the width on screen. The file itself is used if the browser reads it and it is not huge. */
function sharpener({ id, name, width, height, available }, picture, signal) {
  const megapixels = (width * height) / 1e6;
  let asked = available ? 0 : Infinity;
  let direct = SHOWN_BY_BROWSERS.test(name) && megapixels <= MEGAPIXELS.at(-1);
  return async function sharpen(across) {
    const needed = Math.min(megapixels * (across / width) ** 2, megapixels);
    const level = direct ? Infinity : (MEGAPIXELS.find((size) => size >= needed) ?? MEGAPIXELS.at(-1));
    if (level <= asked) return;
    asked = level;
    const larger = h("img", { src: direct ? documentAddress(id, "content") : documentAddress(id, "preview", { megapixels: level }), alt: picture.alt, draggable: "false" });
    signal.addEventListener("abort", () => larger.complete || larger.removeAttribute("src"));
    try {
      await larger.decode();
      if (level !== asked) return;
      picture.replaceWith(larger);
      picture = larger;
    } catch {
      if (!direct || signal.aborted) return; // the thumbnail stays
      [direct, asked] = [false, 0];
      await sharpen(across);
    }
  };
}
