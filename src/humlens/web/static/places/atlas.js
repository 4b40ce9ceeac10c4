// The map of the world. It is drawn from outlines that come with Humlens, so no other host is asked.

import { get } from "../core/api.js";
import { debounced, h } from "../core/dom.js";
import { iconButton } from "../ui/controls.js";
import { gestures } from "./gestures.js";
import { paintOutlines, projected, scaleOf } from "./painting.js";
import { View, across, down, latitudeAt, longitudeAt } from "./projection.js";
import { Tiles } from "./tiles.js";

export const WORLD = [-56, -180, 72, 180];

const REST_MILLISECONDS = 140;
const SPARE_PIXELS = 160; // are painted on every side, so that most moves only shift the picture
const CREDIT = "© OpenStreetMap contributors, GeoNames";
const NO_TILES = "The tile server gives no picture here.";

export class Atlas {
  #canvas = h("canvas");
  #pins = new Map();
  #layer = h("div.pins");
  #scale = h("span.scale");
  #credit = h("small");
  #outlines = { islands: [], land: [], borders: [], towns: [] };
  #outlined = null; // the view for which they were asked
  #painted = null; // the view that the canvas holds
  #tiles = null;
  #tileCredit = "";
  #frame = 0;
  #wanted;
  #byHand = false;

  /** The present `View`, once the element has a size. */
  view = null;

  /**
   * It begins with `area` in view, fitted as `View.of` does. `rested(byHand)` is called when it has stopped moving,
   * and `pressed(latitude, longitude)` when it is pressed.
   */
  constructor(area, { label, rested = () => {}, pressed = () => {}, ...fit }) {
    this.#wanted = [area, fit];
    const surface = h("div.surface", { tabindex: 0, role: "group", "aria-label": label }, this.#canvas, this.#layer);
    const zoom = (closer) => () => {
      const middle = [this.view.width / 2, this.view.height / 2];
      this.#show(this.view.moved(middle, middle, closer), true);
    };
    this.buttons = h("div.actions", iconButton("plus", "Zoom in", zoom(1)), iconButton("minus", "Zoom out", zoom(-1)));
    this.element = h("div.atlas", surface, this.buttons, h("p.legend", this.#scale, this.#credit));
    this.rest = debounced(() => {
      if (!this.element.isConnected) return;
      this.#tiles?.load(this.view);
      this.#loadOutlines();
      this.#repaint();
      rested(this.#byHand);
      this.#byHand = false;
    }, REST_MILLISECONDS);
    gestures(
      surface,
      (...change) => this.#show(this.view.moved(...change), true),
      (pixel) => {
        const [x, y] = this.view.pointAt(...pixel);
        if (y >= 0 && y <= 1) pressed(latitudeAt(y), longitudeAt(x));
      },
    );
    new ResizeObserver(() => this.#resize(surface.clientWidth, surface.clientHeight)).observe(surface);
    get("/api/tile-server").then((server) => server && this.#useTiles(server));
  }

  /** Bring an area into view. */
  fit(area, fit, byHand = false) {
    this.#show(View.of(area, this.view.width, this.view.height, fit), byHand);
  }

  /** Show elements at positions, from `{key, latitude, longitude, create}`. One whose key stays is not made again. */
  setPins(pins) {
    const keys = new Set(pins.map(({ key }) => key));
    for (const [key, { element }] of this.#pins) {
      if (keys.has(key)) continue;
      if (element === document.activeElement) this.#layer.parentNode.focus({ preventScroll: true });
      element.remove();
      this.#pins.delete(key);
    }
    for (const { key, latitude, longitude, create } of pins) {
      const element = this.#pins.get(key)?.element ?? this.#layer.appendChild(create());
      this.#pins.set(key, { element, x: across(longitude), y: down(latitude) });
    }
    this.#placePins();
  }

  #resize(width, height) {
    if (!width || !height) return;
    const [area, fit] = this.#wanted;
    const { x, y, zoom } = this.view ?? View.of(area, width, height, fit);
    const [wide, high] = [width, height].map((side) => side + 2 * SPARE_PIXELS);
    const ratio = Math.min(devicePixelRatio, 2);
    Object.assign(this.#canvas, { width: wide * ratio, height: high * ratio });
    Object.assign(this.#canvas.style, { width: `${wide}px`, height: `${high}px` });
    this.#painted = null;
    this.#show(new View(x, y, zoom, width, height), false);
    this.#draw();
  }

  #show(view, byHand) {
    this.view = view;
    this.#byHand ||= byHand;
    this.#redraw();
    this.rest();
  }

  #useTiles({ credit, version }) {
    this.#tiles = new Tiles(version, () => this.#repaint());
    this.#tileCredit = credit;
    if (this.view) this.#tiles.load(this.view);
  }

  /** They are asked for with a margin, and serve until the map has left that or has another zoom. */
  async #loadOutlines() {
    const { view } = this;
    const margin = Math.min(view.width, view.height) / 2;
    const [left, top] = this.#outlined ? view.pixelOf(this.#outlined.x, this.#outlined.y) : [];
    const stayed = Math.max(Math.abs(left - view.width / 2), Math.abs(top - view.height / 2)) < margin;
    if (stayed && view.zoom === this.#outlined.zoom && view.width === this.#outlined.width) return;
    this.#outlined = view;
    const outlines = await get("/api/outlines", { area: view.area(margin) }).catch((error) => {
      this.#outlined = null;
      throw error;
    });
    if (this.#outlined !== view) return;
    this.#outlines = projected(outlines);
    this.#repaint();
  }

  #repaint() {
    this.#painted = null;
    this.#redraw();
  }

  #redraw() {
    this.#frame ||= requestAnimationFrame(() => ((this.#frame = 0), this.#draw()));
  }

  #draw() {
    const { view } = this;
    if (!view) return;
    if (!this.#painted || !this.#shiftCanvas()) {
      this.#paint(view.padded(SPARE_PIXELS));
      this.#shiftCanvas();
    }
    const [distance, pixels] = scaleOf(view);
    this.#scale.textContent = distance;
    this.#scale.style.width = `${pixels}px`;
    this.#placePins();
  }

  #paint(view) {
    const pen = this.#canvas.getContext("2d");
    const ratio = this.#canvas.width / view.width;
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    pen.clearRect(0, 0, view.width, view.height);
    paintOutlines(pen, view, this.#outlines);
    const failed = this.#tiles?.paint(pen, view);
    this.#credit.textContent = failed ? `${NO_TILES} ${CREDIT}` : this.#tileCredit || CREDIT;
    this.#painted = view;
  }

  /** Put what has been painted where it belongs now. Says whether it still fills the map, and is sharp enough. */
  #shiftCanvas() {
    const [view, painted] = [this.view, this.#painted];
    const scale = view.size / painted.size;
    const [x, y] = view.pixelOf(painted.x, painted.y);
    const [left, top] = [x - (scale * painted.width) / 2, y - (scale * painted.height) / 2];
    this.#canvas.style.transform = `translate(${Math.round(left)}px, ${Math.round(top)}px) scale(${scale})`;
    return scale < 2 && left <= 0 && top <= 0 && 2 * x - left >= view.width && 2 * y - top >= view.height;
  }

  /** Those beyond the edge are out of the keyboard's way. */
  #placePins() {
    if (!this.view) return;
    const { width, height } = this.view;
    for (const { element, x, y } of this.#pins.values()) {
      const [left, top] = this.view.pixelOf(x, y);
      element.style.translate = `${left}px ${top}px`;
      element.hidden = left < -24 || top < -24 || left > width + 24 || top > height + 24;
    }
  }
}
