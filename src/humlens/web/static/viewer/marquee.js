// Drawing a box on a picture, with a pointer or the arrow keys.

import { boxStyle, clamp, drag, fractionsIn, h } from "../core/dom.js";

const STEP = 0.025;
const LEAST = 0.02;

/** A layer over the picture. Its `box` is what has been drawn. */
export function marquee() {
  const outline = h("div.outline", {
    tabindex: 0,
    role: "application",
    "aria-label": "The box. Arrow keys move it, and with Shift resize it.",
  });
  const layer = h("div.marquee", outline);
  const set = (box) => Object.assign(outline.style, boxStyle((layer.box = box)));
  set([0.3, 0.3, 0.4, 0.4]);
  layer.addEventListener("pointerdown", (down) => {
    const [x, y] = fractionsIn(layer, down);
    down.preventDefault();
    drag(down, (event) => {
      const [toX, toY] = fractionsIn(layer, event);
      const size = [Math.abs(toX - x), Math.abs(toY - y)];
      if (Math.min(...size) > LEAST / 4) set([Math.min(x, toX), Math.min(y, toY), ...size]);
    });
  });
  outline.addEventListener("keydown", (event) => {
    const [across, down] =
      { ArrowLeft: [-STEP, 0], ArrowRight: [STEP, 0], ArrowUp: [0, -STEP], ArrowDown: [0, STEP] }[event.key] ?? [];
    if (across === undefined) return;
    event.preventDefault();
    const [left, top, width, height] = layer.box;
    if (event.shiftKey) set([left, top, clamp(width + across, LEAST, 1 - left), clamp(height + down, LEAST, 1 - top)]);
    else set([clamp(left + across, 0, 1 - width), clamp(top + down, 0, 1 - height), width, height]);
  });
  return layer;
}
