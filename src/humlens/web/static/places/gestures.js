// Moving a map: by dragging, pinching, the wheel, a double click, and keys.

const CLICK_PIXELS = 6;
const WHEEL_PIXELS = 200; // for one step of zoom
const ARROWS = { ArrowLeft: [80, 0], ArrowRight: [-80, 0], ArrowUp: [0, 80], ArrowDown: [0, -80] };
const ZOOMS = { "+": 1, "=": 1, "-": -1 };

/** `move(from, to, closer)` is as `View.moved`. `press(pixel)` is a click or a tap, or Enter for the middle. */
export function gestures(element, move, press) {
  const pointers = new Map();
  let [travelled, holding] = [0, null];
  const pixelOf = ({ clientX, clientY }) => {
    const { left, top } = element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  const grip = () => {
    const [a, b = a] = pointers.values();
    return { middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], spread: Math.hypot(a[0] - b[0], a[1] - b[1]) || 1 };
  };
  const moved = (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = grip();
    pointers.set(event.pointerId, pixelOf(event));
    const { middle, spread } = grip();
    travelled += Math.hypot(middle[0] - before.middle[0], middle[1] - before.middle[1]);
    if (travelled <= CLICK_PIXELS) return;
    // From here on the map has the pointer, even if the cluster under it goes away.
    if (event.isTrusted) element.setPointerCapture(event.pointerId);
    move(before.middle, middle, Math.log2(spread / before.spread));
  };
  const lifted = (event) => pointers.delete(event.pointerId) && !pointers.size && holding.abort();

  element.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    travelled = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, pixelOf(event));
    if (pointers.size > 1) return;
    holding = new AbortController();
    addEventListener("pointermove", moved, { signal: holding.signal });
    for (const name of ["pointerup", "pointercancel"]) addEventListener(name, lifted, { signal: holding.signal });
  });
  const clicked = (event) => {
    if (event.detail && travelled > CLICK_PIXELS) (event.preventDefault(), event.stopPropagation());
    else if (!event.target.closest("a, button")) press(pixelOf(event));
  };
  element.addEventListener("click", clicked, { capture: true });
  element.addEventListener("dblclick", (event) => {
    if (!event.target.closest("a, button")) move(pixelOf(event), pixelOf(event), 1);
  });
  element.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 4 : 1); // lines, or a pinch on a touchpad
    move(pixelOf(event), pixelOf(event), -pixels / WHEEL_PIXELS);
  });
  element.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const middle = [element.clientWidth / 2, element.clientHeight / 2];
    if (event.key in ARROWS) move([0, 0], ARROWS[event.key], 0);
    else if (event.key in ZOOMS) move(middle, middle, ZOOMS[event.key]);
    else if (event.key === "Enter" && event.target === element) press(middle);
    else return;
    event.preventDefault();
  });
}
