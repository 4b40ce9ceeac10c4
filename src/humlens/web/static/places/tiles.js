// The tiles of a detailed map, where an administrator has named a server. Humlens fetches them for the page.

import { TILE } from "./projection.js";

const KEPT = 300;
const COARSER = 4; // how many zooms back a tile may stand in for one that has not come

export class Tiles {
  #images = new Map();
  #failed = new WeakSet();

  /** `version` is the server's. `arrived` is called whenever a tile has come or has failed. */
  constructor(version, arrived) {
    Object.assign(this, { version, arrived });
  }

  /** Each tile in view: its zoom, column and row, and where it is drawn. */
  *#inView(view) {
    const zoom = Math.round(view.zoom);
    const [count, side] = [2 ** zoom, view.size / 2 ** zoom];
    const [left, top] = view.pointAt(0, 0).map((part) => part * count);
    for (let row = Math.max(Math.floor(top), 0); row < Math.min(top + view.height / side, count); row++)
      for (let column = Math.floor(left); column < left + view.width / side; column++)
        yield [zoom, column & (count - 1), row, (column - left) * side, (row - top) * side, side];
  }

  /** Ask for those in view. That waits until the map rests, to spare the server. */
  load(view) {
    for (const [zoom, column, row] of this.#inView(view)) {
      const key = `${zoom}/${column}/${row}`;
      let image = this.#images.get(key);
      if (!image || this.#failed.has(image)) {
        const src = `/api/tiles/${key}?version=${this.version}`;
        const onerror = () => (this.#failed.add(image), this.arrived());
        image = Object.assign(new Image(TILE, TILE), { onload: this.arrived, onerror, src });
      }
      this.#images.delete(key);
      this.#images.set(key, image);
      if (this.#images.size > KEPT) this.#images.delete(this.#images.keys().next().value);
    }
  }

  /** Says whether tiles have failed, and none could be drawn. */
  paint(pen, view) {
    let [failed, drawn] = [false, false];
    for (const [zoom, column, row, left, top, side] of this.#inView(view)) {
      failed ||= this.#failed.has(this.#images.get(`${zoom}/${column}/${row}`));
      for (let back = 0; back <= COARSER; back++) {
        const image = this.#images.get(`${zoom - back}/${column >> back}/${row >> back}`);
        if (!image?.complete || !image.naturalWidth) continue;
        const part = image.naturalWidth / 2 ** back;
        const corner = [column, row].map((index) => (index % 2 ** back) * part);
        pen.drawImage(image, ...corner, part, part, left, top, side + 0.5, side + 0.5);
        drawn = true;
        break;
      }
    }
    return failed && !drawn;
  }
}
