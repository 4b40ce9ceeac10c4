// A map on which to point at a position. It is drawn from the towns that Humlens knows, so no other host is asked.

import { get } from "../core/api.js";
import { clamp, debounced, drag, fractionsIn, h } from "../core/dom.js";
import { iconButton } from "../ui/controls.js";

const [WIDTH, HEIGHT] = [880, 660];
const [NARROWEST, WIDEST] = [0.05, 270]; // degrees of latitude from top to bottom
const MOST_NAMES = 25;
const CLICK_PIXELS = 5;

/** `chosen` is called with a latitude and a longitude. */
export function atlas(start, chosen) {
  const canvas = h("canvas", { width: WIDTH, height: HEIGHT, role: "img", "aria-label": "Map. Press where it was." });
  let [[latitude, longitude], span, mark, towns] = [start ?? [15, 10], start ? 1 : WIDEST, start, []];
  const across = () => Math.min((span * WIDTH) / HEIGHT / Math.cos((latitude * Math.PI) / 180), 360);
  const pixelOf = (north, east) => [
    (0.5 + (east - longitude) / across()) * WIDTH,
    (0.5 - (north - latitude) / span) * HEIGHT,
  ];
  const positionAt = ([x, y]) => [
    clamp(latitude + (0.5 - y) * span, -90, 90),
    clamp(longitude + (x - 0.5) * across(), -180, 180),
  ];
  const draw = () => paint(canvas, towns, mark, pixelOf);
  const load = debounced(async () => {
    const [[north, west], [south, east]] = [positionAt([0, 0]), positionAt([1, 1])];
    towns = await get("/api/towns", { south, west, north, east });
    draw();
  }, 150);
  const centre = (north, east) => {
    [latitude, longitude] = [clamp(north, -80, 80), clamp(east, -180, 180)];
    draw();
    load();
  };
  const zoom = (factor, [north, east] = mark ?? [latitude, longitude]) => {
    span = clamp(span * factor, NARROWEST, WIDEST);
    centre(north + (latitude - north) * factor, east + (longitude - east) * factor);
  };
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(event.deltaY > 0 ? 1.4 : 1 / 1.4, positionAt(fractionsIn(canvas, event)));
  });
  canvas.addEventListener("pointerdown", (down) => {
    const [north, east] = [latitude, longitude];
    const moved = ({ clientX, clientY }) =>
      centre(
        north + ((clientY - down.clientY) / canvas.clientHeight) * span,
        east - ((clientX - down.clientX) / canvas.clientWidth) * across(),
      );
    drag(down, moved, (up) => {
      if (Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) > CLICK_PIXELS) return;
      mark = positionAt(fractionsIn(canvas, up)).map((degrees) => Number(degrees.toFixed(5)));
      chosen(mark);
      draw();
    });
  });
  load();
  const buttons = [iconButton("plus", "Zoom in", () => zoom(1 / 3)), iconButton("minus", "Zoom out", () => zoom(3))];
  return h("div.atlas", canvas, h("div.actions", buttons));
}

function paint(canvas, towns, mark, pixelOf) {
  const [pen, style] = [canvas.getContext("2d"), getComputedStyle(canvas)];
  pen.clearRect(0, 0, WIDTH, HEIGHT);
  pen.fillStyle = style.color;
  pen.font = "22px sans-serif";
  const named = [];
  for (const { name, latitude, longitude } of towns) {
    const [x, y] = pixelOf(latitude, longitude);
    const isNamed = named.length < MOST_NAMES && named.every(([a, b]) => Math.abs(a - x) > 170 || Math.abs(b - y) > 40);
    pen.globalAlpha = isNamed ? 1 : 0.35;
    pen.fillRect(x - 2, y - 2, 4, 4);
    if (!isNamed) continue;
    named.push([x, y]);
    pen.fillText(name, x + 6, y + 7);
  }
  if (!mark) return;
  Object.assign(pen, { fillStyle: style.caretColor, globalAlpha: 1 });
  pen.beginPath();
  pen.arc(...pixelOf(...mark), 10, 0, 2 * Math.PI);
  pen.fill();
}
