// A photo: its thumbnail at once, then as sharp a picture as the zoom needs, with regions over it.

import { askAnnotation } from "../annotate/annotations.js";
import { documentAddress } from "../core/api.js";
import { boxStyle, fill, h } from "../core/dom.js";
import { titleOf } from "../core/format.js";
import { searchAddress } from "../core/query.js";
import { navigate } from "../core/router.js";
import { button, iconButton } from "../ui/controls.js";
import { faceLayer } from "./faces.js";
import { marquee } from "./marquee.js";
import { mayAdd } from "./annotations.js";
import { sceneLayer } from "./scene.js";
import { writingLayer } from "./writing.js";
import { zoomable } from "./zoom.js";

const SHOWN_BY_BROWSERS = /\.(jpe?g|png|webp|gif|avif)$/i;
const CLIP = /\.(mov|mp4)$/i;
const MEGAPIXELS = [4, 16, 64];

export function photoStage(shown, signal, { hit, swiped }) {
  const picture = h("img", {
    src: documentAddress(shown.id, "thumbnail"),
    alt: shown.caption || titleOf(shown),
    draggable: "false",
  });
  const [regions, prompt] = [h("div.regions"), h("div.prompt")];
  const scene = sceneLayer(shown, signal);
  const faces = faceLayer();
  const writing = writingLayer(shown, signal);
  const frame = h("div.frame", picture, scene.layer, regions, writing.layer, faces.layer);
  const element = h("div.stage.picture", frame, writing.prompt, prompt);
  // Without the right to its details, a photo's size is not told, and its thumbnail gives the shape.
  const size = { width: shown.width ?? 4000, height: shown.height ?? 3000 };
  const zoom = zoomable(element, frame, size, signal, { swiped, zoomed: sharpener(shown, size, picture, signal) });
  if (!shown.width)
    picture.onload = () => ((size.height = (size.width * picture.naturalHeight) / picture.naturalWidth), zoom[0]());
  const scale = (i) => (i % 2 ? size.height : size.width);

  let layer = null;
  const drawBox = () => {
    layer?.remove();
    layer = layer ? null : frame.appendChild(marquee());
    (layer?.firstChild ?? tool).focus();
    tool.ariaPressed = Boolean(layer);
    const box = () => layer.box.map((part, i) => Math.max(Math.round(part * scale(i)), i > 1 ? 1 : 0));
    const find = button("Search by it", () => navigate(searchAddress("", { like: shown.id, region: box().join() })), {
      primary: true,
    });
    const say = () => {
      const position = { box: box() };
      drawBox();
      askAnnotation("Annotate this region", [shown], ["person", "tag", "thing", "comment", "rating"], position);
    };
    fill(
      prompt,
      layer && [
        h("span", "Drag to draw a box"),
        find,
        mayAdd(shown) && button("Annotate it", say),
        iconButton("close", "Cancel", drawBox),
      ],
    );
  };
  const tool = shown.width && iconButton("crop", "Draw a box", drawBox, { "aria-pressed": false });
  prompt.addEventListener("pointerdown", (event) => event.preventDefault());
  element.addEventListener(
    "keydown",
    (event) => event.key === "Escape" && layer && (event.preventDefault(), drawBox()),
  );

  const outline = (name, box) =>
    h("div.region", { style: boxStyle(box.map((part, i) => part / scale(i))) }, h("span", name));
  const update = (now) =>
    fill(
      regions,
      faces.update(now).map(({ value, position }) => boxOf(position) && outline(value, boxOf(position))),
      hit?.region_fractions &&
        outline(
          "The match",
          hit.region_fractions.map((part, i) => part * scale(i)),
        ),
    );
  const zooms = h(
    "span.wide-only",
    iconButton("minus", "Zoom out", zoom["-"]),
    iconButton("plus", "Zoom in", zoom["+"]),
  );
  const tools = [zooms, motionTool(shown, frame, signal), writing.tool, scene.tool, tool];
  return { element, keys: { ...zoom, b: tool && drawBox, s: scene.toggle, t: writing.toggle }, tools, update };
}

/** Plays the clip of a motion photo or a Live Photo once, over the picture. */
function motionTool({ id, available, motion, companions }, frame, signal) {
  if (!available || !(motion || companions.some(({ path }) => CLIP.test(path)))) return null;
  const video = h("video", { playsinline: true });
  const stop = () => (video.pause(), video.remove());
  for (const event of ["ended", "error"]) video.addEventListener(event, stop);
  signal.addEventListener("abort", stop);
  return iconButton("play", "Play the motion", () => {
    if (video.isConnected) return stop();
    video.src = documentAddress(id, "stream");
    frame.append(video);
    video.play().catch(stop);
  });
}

/** The box of a position that is one, or that is a point or closed curves. */
function boxOf(position) {
  const points = position?.point ?? position?.splines?.flat();
  if (!points) return position?.box;
  const [xs, ys] = [0, 1].map((axis) => points.filter((_, i) => i % 2 === axis));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs) - Math.min(...xs), Math.max(...ys) - Math.min(...ys)];
}

/** Returns what to call with the width on screen. The file itself is used if the browser reads it and it is not huge. */
function sharpener({ id, name, available }, { width, height }, picture, signal) {
  const megapixels = (width * height) / 1e6;
  let asked = available ? 0 : Infinity;
  let direct = SHOWN_BY_BROWSERS.test(name) && megapixels <= MEGAPIXELS.at(-1);
  return async function sharpen(across) {
    const needed = Math.min(megapixels * (across / width) ** 2, megapixels);
    const level = direct ? Infinity : (MEGAPIXELS.find((size) => size >= needed) ?? MEGAPIXELS.at(-1));
    if (level <= asked) return;
    asked = level;
    const larger = h("img", {
      src: direct ? documentAddress(id, "content") : documentAddress(id, "preview", { megapixels: level }),
      alt: picture.alt,
      draggable: "false",
    });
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
