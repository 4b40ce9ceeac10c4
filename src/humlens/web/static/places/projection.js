// Web Mercator: the world as a square from 0 to 1, east and down. An area is `[south, west, north, east]` in degrees.

import { clamp } from "../core/dom.js";

export const TILE = 256;
export const MOST_ZOOM = 19;
export const EQUATOR_KM = 40075;

const POLAR = 85.05;
const RADIANS = Math.PI / 180;

export const across = (longitude) => longitude / 360 + 0.5;
export const down = (latitude) => 0.5 - Math.asinh(Math.tan(clamp(latitude, -POLAR, POLAR) * RADIANS)) / (2 * Math.PI);
export const longitudeAt = (x) => (x - Math.floor(x) - 0.5) * 360;
export const latitudeAt = (y) => Math.atan(Math.sinh((0.5 - y) * 2 * Math.PI)) / RADIANS;

/** The area in a text such as `50.9,3.5,51.2,4`, or null. */
export function areaIn(text) {
  const edges = text?.split(",").map(Number) ?? [];
  return edges.length === 4 && edges.every((edge, i) => Math.abs(edge) <= (i % 2 ? 180 : 90)) ? edges : null;
}

/** What part of the world an element of some size shows. It never changes: moving gives another. */
export class View {
  constructor(x, y, zoom, width, height) {
    this.zoom = clamp(zoom, Math.log2(Math.max(width, TILE) / TILE), MOST_ZOOM);
    this.size = TILE * 2 ** this.zoom;
    const half = Math.min(height / 2 / this.size, 0.5);
    Object.assign(this, { x: x - Math.floor(x), y: clamp(y, half, 1 - half), width, height });
  }

  /** One that shows all of an area, with `margin` pixels around it. */
  static of([south, west, north, east], width, height, { margin = 0, closest = MOST_ZOOM } = {}) {
    const wide = across(east) - across(west) + (west > east ? 1 : 0);
    const size = Math.min((width - 2 * margin) / wide, (height - 2 * margin) / (down(south) - down(north)));
    const zoom = Math.min(Math.log2(Math.max(size, 1) / TILE), closest);
    return new View(across(west) + wide / 2, (down(south) + down(north)) / 2, zoom, width, height);
  }

  /** The same with `margin` pixels more on every side. */
  padded(margin) {
    return Object.assign(Object.create(this), { width: this.width + 2 * margin, height: this.height + 2 * margin });
  }

  /** Where a point is, in the copy of the world that is nearest to the middle. */
  pixelOf(x, y) {
    const east = x - this.x - Math.round(x - this.x);
    return [east * this.size + this.width / 2, (y - this.y) * this.size + this.height / 2];
  }

  pointAt(left, top) {
    return [this.x + (left - this.width / 2) / this.size, this.y + (top - this.height / 2) / this.size];
  }

  /** What is at the pixel `from` goes to the pixel `to`, at a zoom that is `closer` by so much. */
  moved(from, to, closer = 0) {
    const [x, y] = this.pointAt(...from);
    const { zoom, size, width, height } = new View(x, y, this.zoom + closer, this.width, this.height);
    return new View(x - (to[0] - width / 2) / size, y - (to[1] - height / 2) / size, zoom, width, height);
  }

  /** The area as text, with `margin` pixels around it, and no more precise than a pixel. */
  area(margin = 0) {
    const [left, top] = this.pointAt(-margin, -margin);
    const [right, bottom] = this.pointAt(this.width + margin, this.height + margin);
    const sides = right - left > 0.999 ? [-180, 180] : [left, right].map(longitudeAt);
    const edges = [bottom > 0.999 ? -90 : latitudeAt(bottom), sides[0], top < 0.001 ? 90 : latitudeAt(top), sides[1]];
    const digits = clamp(Math.ceil(Math.log10(this.size / 90)), 0, 6);
    return edges.map((edge) => Number(edge.toFixed(digits))).join();
  }
}
