// Zooming and panning a picture by wheel, pinch, drag, double click and keys.

import { clamp, drag } from "../core/dom.js";

const STEP = 1.5;
const SWIPE_PIXELS = 60;

/** Keeps `frame` fitted in `stage` at the picture's shape. `zoomed` learns how many pixels wide it is shown. */
export function zoomable(stage, frame, size, signal, { swiped, zoomed }) {
  let [scale, x, y] = [1, 0, 0]; // x and y move the picture's centre from the stage's
  const pointers = new Map();

  function apply() {
    const { width, height } = size;
    const fit = Math.min(stage.clientWidth / width, stage.clientHeight / height, 3);
    scale = clamp(scale, 1, Math.max(4, 3 / fit));
    const [across, down] = [width * fit * scale, height * fit * scale];
    const [spareX, spareY] = [across - stage.clientWidth, down - stage.clientHeight].map((spare) =>
      Math.max(spare / 2, 0),
    );
    [x, y] = [clamp(x, -spareX, spareX), clamp(y, -spareY, spareY)];
    frame.style.cssText = `width:${across}px;height:${down}px;translate:calc(${x}px - 50%) calc(${y}px - 50%)`;
    stage.classList.toggle("zoomed", scale > 1);
    zoomed(across * devicePixelRatio);
  }

  /** The point under the pointer stays where it is. */
  function zoom(factor, at) {
    const box = stage.getBoundingClientRect();
    const [fromX, fromY] = at ? [at.clientX - box.left - box.width / 2, at.clientY - box.top - box.height / 2] : [0, 0];
    const [before, oldX, oldY] = [scale, x, y];
    scale *= factor;
    apply();
    [x, y] = [fromX + ((oldX - fromX) * scale) / before, fromY + ((oldY - fromY) * scale) / before];
    apply();
  }

  stage.addEventListener(
    "wheel",
    (event) => (event.preventDefault(), zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)), event)),
  );
  stage.addEventListener("dblclick", (event) => zoom(scale > 1 ? 1 / scale : 2.5, event));
  stage.addEventListener("pointerdown", (down) => {
    if (down.defaultPrevented || down.button) return;
    pointers.set(down.pointerId, down);
    const moved = (event) => {
      const last = pointers.get(event.pointerId);
      const other = [...pointers.values()].find((pointer) => pointer !== last);
      const apart = (one) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
      pointers.set(event.pointerId, event);
      if (other) return zoom(apart(event) / apart(last) || 1, other);
      [x, y] = [x + event.clientX - last.clientX, y + event.clientY - last.clientY];
      apply();
    };
    drag(down, moved, (up) => {
      const swipe = down.clientX - up.clientX;
      if (up.type === "pointerup" && scale === 1 && pointers.size === 1 && Math.abs(swipe) > SWIPE_PIXELS)
        swiped(Math.sign(swipe));
      pointers.delete(up.pointerId);
    });
  });
  const panning = (event) => {
    const [across, down] =
      { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key] ?? [];
    if (scale === 1 || across === undefined || event.target.closest("input, select, dialog, .popover, .marquee"))
      return;
    event.preventDefault();
    [x, y] = [x + 80 * across, y + 80 * down];
    apply();
  };
  addEventListener("keydown", panning, { signal, capture: true });
  const resizing = new ResizeObserver(apply);
  resizing.observe(stage);
  signal.addEventListener("abort", () => resizing.disconnect());
  return { "+": () => zoom(STEP), "=": () => zoom(STEP), "-": () => zoom(1 / STEP), 0: () => zoom(1 / scale) };
}
