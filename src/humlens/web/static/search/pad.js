// A sheet to draw on, with a pointer or the keyboard.

import { clamp, drag, fractionsIn, h } from "../core/dom.js";
import { button, iconButton } from "../ui/controls.js";

const [WIDTH, HEIGHT] = [640, 480];
const KEY_STEP = 0.04;
const COLOURS = {
  Black: "#151515",
  Grey: "#8a8a8a",
  White: "#e8e8e8",
  Red: "#cf2b2b",
  Orange: "#ec8a22",
  Yellow: "#f0d238",
  Green: "#4f9433",
  "Dark green": "#224420",
  "Sky blue": "#7fb4e8",
  Blue: "#25549e",
  Pink: "#e583b4",
  Brown: "#7a5232",
};
const SIZES = { "Thin pen": 5, Brush: 44, "Wide brush": 120 };

/** `finished(strokes, png)` is called after each change. `load(strokes)` shows another drawing. */
export function sketchPad(finished) {
  let [strokes, colour, size] = [[], COLOURS["Sky blue"], SIZES["Wide brush"]];
  let [cursor, keyStroke] = [[0.5, 0.5], null];
  const canvas = h("canvas", { width: WIDTH, height: HEIGHT });
  const pen = h("span.pen");
  const help = "The sheet. Arrow keys move the pen, and Space puts it down or lifts it.";
  const sheet = h(
    "div.paper",
    { tabindex: 0, role: "application", "aria-label": help, "data-key": "sheet" },
    canvas,
    pen,
  );

  function paint() {
    const context = canvas.getContext("2d");
    Object.assign(context, { fillStyle: "#fff", lineCap: "round", lineJoin: "round" }).fillRect(0, 0, WIDTH, HEIGHT);
    for (const stroke of strokes) {
      Object.assign(context, { strokeStyle: stroke.colour, lineWidth: stroke.size }).beginPath();
      for (const [x, y] of [stroke.points[0], ...stroke.points]) context.lineTo(x * WIDTH, y * HEIGHT);
      context.stroke();
    }
    Object.assign(pen.style, { left: `${100 * cursor[0]}%`, top: `${100 * cursor[1]}%` });
  }

  const begin = (point) => (strokes.push({ colour, size, points: [point] }), paint(), strokes.at(-1));
  const finish = (next = strokes) => ((strokes = next), paint(), canvas.toBlob((png) => finished(strokes, png)));

  sheet.addEventListener("pointerdown", (down) => {
    const { points } = begin(fractionsIn(canvas, down));
    drag(
      down,
      (event) => (points.push(fractionsIn(canvas, event)), paint()),
      () => finish(),
    );
  });
  sheet.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (move) {
      cursor = cursor.map((part, i) => clamp(part + KEY_STEP * move[i], 0, 1));
      keyStroke?.points.push(cursor);
      paint();
    } else if (event.key === " ") keyStroke = keyStroke ? (finish(), null) : begin(cursor);
    else return;
    event.preventDefault();
  });

  const choice = (group, label, checked, onchange, style) =>
    h("input", { type: "radio", name: group, "aria-label": label, title: label, checked, onchange, style });
  const swatches = Object.entries(COLOURS).map(([label, value]) =>
    choice("colour", label, value === colour, () => (colour = value), { background: value }),
  );
  const sizes = Object.entries(SIZES).map(([label, value], i) =>
    choice("size", label, value === size, () => (size = value), { padding: `${11 - 4 * i}px` }),
  );
  const element = h(
    "div.stack",
    sheet,
    h("div.swatches", { role: "radiogroup", "aria-label": "Colour" }, swatches),
    h(
      "div.actions",
      h("div.swatches.sizes", { role: "radiogroup", "aria-label": "Width" }, sizes),
      iconButton("undo", "Undo the last stroke", () => finish(strokes.slice(0, -1))),
      button("Clear", () => finish([])),
    ),
  );
  paint();
  return { element, load: (next) => ((strokes = next), paint()) };
}
