// The map on which to point at a position.

import { h } from "../core/dom.js";
import { Atlas, WORLD } from "./atlas.js";

const TOWN_ZOOM = 10;

/** `start` is a latitude and a longitude, or nothing. `chosen` is called with such a pair. */
export function positionPicker(start, chosen) {
  const mark = (latitude, longitude) => atlas.setPins([{ key: "", latitude, longitude, create: () => h("span.mark") }]);
  const pressed = (...position) => {
    mark(...position);
    chosen(position.map((degrees) => Number(degrees.toFixed(5))));
  };
  const label = "Map. Press where it was, or move with the arrow keys and press Enter.";
  const atlas = new Atlas(start ? [...start, ...start] : WORLD, { label, pressed, closest: TOWN_ZOOM });
  if (start) mark(...start);
  return atlas.element;
}
