// Drawing the world from its outlines: land, borders, towns and a scale.

import { clamp } from "../core/dom.js";
import { EQUATOR_KM, across, down, latitudeAt } from "./projection.js";

const COAST_FADES = [7.5, 9.5]; // between these zooms, since from close by it would be kilometres off
const WATERS_KM = 21;
const TOWN_KM = 3; // a town stands on land, even where the coasts know of none
const DOTS_FROM_ZOOM = 6;
const PIXELS_FOR_A_NAME = 14_000;

/** The server's outlines, projected once. */
export const projected = ({ land, island_waters, borders, towns }) => ({
  islands: island_waters.map(lineOf),
  land: land.map(lineOf),
  borders: borders.map(lineOf),
  towns: towns.map(({ name, latitude, longitude }) => ({ name, x: across(longitude), y: down(latitude) })),
});

function lineOf(degrees) {
  const points = Float64Array.from(degrees, (_, i) => (i % 2 ? down(degrees[i - 1]) : across(degrees[i + 1])));
  const [xs, ys] = [0, 1].map((axis) => points.filter((_, i) => i % 2 === axis).sort());
  return { points, left: xs[0], right: xs.at(-1), top: ys[0], bottom: ys.at(-1) };
}

/** The colours are the canvas's own, so they follow the theme. The sea is its background. */
export function paintOutlines(pen, view, { islands, land, borders, towns }) {
  const { color: ink, fill: ground, stroke: edge } = getComputedStyle(pen.canvas);
  const inView = towns
    .map(({ name, x, y }) => [name, ...view.pixelOf(x, y)])
    .filter(([, left, top]) => left > -40 && left < view.width + 40 && top > -40 && top < view.height + 40);
  const fade = clamp((view.zoom - COAST_FADES[0]) / (COAST_FADES[1] - COAST_FADES[0]), 0, 1);
  Object.assign(pen, { fillStyle: ground, strokeStyle: ground, lineJoin: "round", lineCap: "round" });
  if (fade < 1) {
    paintIslands(pen, view, islands);
    pen.lineWidth = 1;
    for (const ring of land) trace(pen, view, ring) && (pen.fill(), pen.stroke());
    const radius = Math.max(TOWN_KM / kilometresInAPixel(view), 1);
    for (const [, left, top] of inView)
      if (radius < 2) pen.fillRect(left - radius, top - radius, 2 * radius, 2 * radius);
      else (pen.beginPath(), pen.arc(left, top, radius, 0, 2 * Math.PI), pen.fill());
  }
  pen.globalAlpha = fade;
  if (fade) pen.fillRect(0, 0, view.width, view.height);
  Object.assign(pen, { globalAlpha: 1, strokeStyle: edge, lineWidth: view.zoom < 4 ? 0.6 : 1.2 });
  pen.globalCompositeOperation = "source-atop"; // borders go on through the sea
  for (const line of borders) trace(pen, view, line) && pen.stroke();
  pen.globalCompositeOperation = "source-over";
  pen.fillStyle = edge;
  if (view.zoom >= DOTS_FROM_ZOOM) for (const [, left, top] of inView) pen.fillRect(left - 1, top - 1, 2, 2);
  pen.fillStyle = ink;
  paintNames(pen, view, inView);
}

/** What is left of an island's waters when a band is rubbed out along their limit is the island. */
function paintIslands(pen, view, islands) {
  for (const ring of islands) {
    if (!trace(pen, view, ring)) continue;
    pen.fill();
    pen.globalCompositeOperation = "destination-out";
    pen.lineWidth = (2 * WATERS_KM) / kilometresInAPixel(view, ring.top);
    pen.stroke();
    pen.globalCompositeOperation = "source-over";
  }
}

/** Make a line the pen's path, in each copy of the world that shows it. Says whether there is any. */
function trace(pen, view, line) {
  const [[left, top], [right, bottom]] = [view.pointAt(0, 0), view.pointAt(view.width, view.height)];
  if (line.bottom < top || line.top > bottom) return false;
  const copies = [-1, 0, 1].filter((copy) => line.right + copy >= left && line.left + copy <= right);
  const { points } = line;
  pen.beginPath();
  for (const copy of copies)
    for (let i = 0; i < points.length; i += 2)
      pen[i ? "lineTo" : "moveTo"]((points[i] + copy - left) * view.size, (points[i + 1] - top) * view.size);
  return copies.length > 0;
}

/** The largest towns that leave each other room. */
function paintNames(pen, view, towns) {
  const named = [];
  pen.font = "12px sans-serif";
  for (const [name, left, top] of towns) {
    if (named.length * PIXELS_FOR_A_NAME > view.width * view.height) break;
    const right = left + 7 * name.length + 24;
    if (named.some((other) => left < other.right && other.left < right && Math.abs(other.top - top) < 30)) continue;
    named.push({ left, right, top });
    pen.fillRect(left - 1.5, top - 1.5, 3, 3);
    pen.fillText(name, left + 5, top + 4);
  }
}

const kilometresInAPixel = (view, y = view.y) => (EQUATOR_KM * Math.cos((latitudeAt(y) * Math.PI) / 180)) / view.size;

/** A round distance in words, and its length in pixels. */
export function scaleOf(view) {
  const most = 90 * kilometresInAPixel(view);
  const power = 10 ** Math.floor(Math.log10(most));
  const km = power * [5, 2, 1].find((step) => step * power <= most || step === 1);
  return [km < 1 ? `${Math.round(1000 * km)} m` : `${km} km`, km / kilometresInAPixel(view)];
}
