// The words that are written in a photo, laid over it: what the search matched is marked, and all can be selected.

import { documentAddress, get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { button, iconButton } from "../ui/controls.js";
import { toast } from "../ui/toasts.js";

const SIDE = 1000; // lines are laid out on a square of this many pixels, which is stretched over the picture
const LINE_HEIGHT = 28; // as in inside.css, like the font
const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: "20px sans-serif" });

/** The layer to lay over the picture, its prompt, and the button that makes its text selectable. */
export function writingLayer({ id }, signal) {
  const sheet = h("div.written-lines");
  const layer = h("div.writing", { role: "group", "aria-label": "Text in the picture", hidden: true }, sheet);
  const prompt = h("div.prompt");

  function copyAll() {
    getSelection().selectAllChildren(sheet);
    // Unlike the clipboard's own interface, this also works on a page that is served over plain HTTP.
    toast(document.execCommand("copy") ? "The text is copied." : "The text is selected. Copy it as you usually do.");
  }
  function toggle() {
    if (tool.hidden) return;
    const selecting = layer.classList.toggle("selectable");
    tool.ariaPressed = selecting;
    if (!selecting) getSelection().removeAllRanges();
    fill(prompt, selecting && [h("span", "Select the text"), button("Copy all", copyAll, { primary: true })]);
  }
  const tool = iconButton("text", "Select text", toggle, { "aria-pressed": false, "data-key": "text", hidden: true });

  // A drag or a double click on a line selects, and elsewhere moves or zooms the picture.
  for (const name of ["pointerdown", "dblclick"])
    sheet.addEventListener(name, (event) => event.target.closest(".selectable .written") && event.stopPropagation());
  const resizing = new ResizeObserver(([{ contentRect: size }]) => {
    sheet.style.scale = `${size.width / SIDE} ${size.height / SIDE}`;
  });
  resizing.observe(layer);
  signal.addEventListener("abort", () => resizing.disconnect());

  const q = new URL(history.state?.behind ?? "/", location.origin).searchParams.get("q");
  const ask = (parameters) => get(documentAddress(id, "text"), parameters, signal);
  ask({ q }).then(
    (lines) => {
      fill(
        sheet,
        lines.map((line) => [drawn(line), h("br")]),
      ); // so that copied lines stay lines
      tool.hidden = layer.hidden = !lines.length;
    },
    () => {}, // the picture is shown all the same
  );
  return { layer, prompt, tool, toggle };
}

function drawn({ text, outline: [corner, right, , below], matches }) {
  const width = ruler.measureText(text).width;
  const step = (to, length) => to.map((part, axis) => (SIDE * (part - corner[axis])) / length);
  const matrix = [...step(right, width), ...step(below, LINE_HEIGHT), ...corner.map((part) => SIDE * part)];
  const mark = ([start, stop]) => h("mark", { style: { left: `${100 * start}%`, right: `${100 * (1 - stop)}%` } });
  return h("div.written", { style: { width: `${width}px`, transform: `matrix(${matrix})` } }, text, matches.map(mark));
}
