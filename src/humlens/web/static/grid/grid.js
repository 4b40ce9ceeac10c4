// A list of any length, of which only the part near the screen exists.
//
// The hits are cut into blocks. A block's height is a guess until it has been near the screen; its hits and boxes
// are dropped when it is far again. When a guess is corrected above the screen, the scroll position follows.

import { clamp, h } from "../core/dom.js";
import { on } from "../core/events.js";
import { reorderByDragging } from "./dragging.js";
import { item } from "./items.js";
import { gridKeys } from "./keys.js";
import { HEADING, estimate, layout } from "./layout.js";
import { selection } from "./selection.js";

const BLOCK = 120;
const MARGIN = 600;
const REQUESTS = 3;

/** The grid of the view on the page, through whose hits the viewer steps. */
export let current = null;

export class Grid {
  #blocks = [];
  #items = new Map();
  #titles = new Map();
  #list = h("ul.hits", { "aria-label": "Results" });
  #headings = h("div");
  #width = 0;
  #loading = 0;
  #active = 0;

  /**
   * `sections` are `{title, count}` in the order of the hits. `options` go to each item:
   * `numbered` shows track numbers, `extras(hit, index)` adds controls, `why(hit)` gives its reasons,
   * `collection` names the one that is shown, and `moved(hit, position)` lets hits be dragged.
   */
  constructor(results, signal, { sections = [{ count: results.total }], ...options } = {}) {
    Object.assign(this, { results, options, signal });
    this.element = h("div.grid", this.#headings, this.#list);
    let start = 0;
    for (const { title, count } of sections) {
      const parts = Math.ceil(count / BLOCK);
      for (let part = 0; part < parts; part++) {
        const [from, to] = [part, part + 1].map((i) => start + Math.round((i * count) / parts));
        this.#blocks.push({ start: from, end: to, title: !part && title, continued: part < parts - 1 });
      }
      start += count;
    }
    on("installed", () => this.#install(), signal);
  }

  #install() {
    const { signal } = this;
    current = this;
    selection.follow(this);
    const resizing = new ResizeObserver(() => requestAnimationFrame(() => signal.aborted || this.#resize()));
    resizing.observe(this.element);
    signal.addEventListener("abort", () => (resizing.disconnect(), current === this && (current = null)));
    on("placing", (place) => (place.anchor = this.#anchor()), signal);
    addEventListener("scroll", () => this.#render(), { signal, passive: true });
    addEventListener("resize", () => this.#render(), { signal });
    on("connection", (reached) => reached && this.#render(), signal);
    this.#list.addEventListener("keydown", (event) => gridKeys(this, this.#active, event));
    if (this.options.moved) reorderByDragging(this.#list, this.results, this.options.moved);
    this.#list.addEventListener("pointerdown", selection.pressed);
    this.#list.addEventListener("focusin", (event) =>
      this.#activate(Number(event.target.closest("li").ariaPosInSet) - 1),
    );
    this.#resize(history.state?.anchor);
  }

  /** How far the screen's top is below the grid's. */
  get #offset() {
    return -this.element.getBoundingClientRect().top;
  }

  /** The place in the hits at the top of the screen, as a fractional index. It survives a change of width. */
  #anchor() {
    const offset = this.#offset;
    return offset > 0 && this.#width ? this.indexAt(offset) : null;
  }

  indexAt(offset) {
    const block = this.#blocks.findLast(({ top }) => top <= offset) ?? this.#blocks[0];
    return block.start + clamp((offset - block.top) / block.height, 0, 0.999) * (block.end - block.start);
  }

  offsetOf(index) {
    const block = this.#blockOf(index);
    return block.top + ((index - block.start) / (block.end - block.start)) * block.height;
  }

  #blockOf(index) {
    return this.#blocks.findLast(({ start }) => start <= index);
  }

  #resize(anchor = this.#anchor()) {
    const width = this.element.clientWidth;
    if (!width || width === this.#width || !this.#blocks.length) return;
    this.#width = width;
    for (const block of this.#blocks) this.#measure(block);
    this.#stack(anchor);
  }

  #measure(block) {
    const top = block.title ? HEADING : 0;
    if (block.hits) Object.assign(block, layout(block.hits, this.#width, { ...block, top }));
    else block.height = top + estimate(block.end - block.start, this.#width);
  }

  #stack(anchor) {
    let top = 0;
    for (const block of this.#blocks) [block.top, top] = [top, top + block.height];
    this.#list.style.height = `${top}px`;
    const shift = anchor == null ? 0 : this.offsetOf(anchor) - this.#offset;
    if (Math.abs(shift) >= 1) scrollBy(0, shift);
    this.#render();
    this.element.dispatchEvent(new Event("arranged"));
  }

  #load(block) {
    return (block.loading ??= (async () => {
      this.#loading++;
      try {
        const hits = await this.results.range(Math.max(block.start - 1, 0), block.end);
        block.previous = block.start ? hits.shift() : undefined;
        block.hits = hits;
      } finally {
        this.#loading--;
        block.loading = null;
      }
      if (this.signal.aborted) return;
      const anchor = this.#anchor();
      this.#measure(block);
      this.#stack(anchor);
    })());
  }

  #render() {
    if (!this.#width) return;
    const [from, to] = [this.#offset - MARGIN, this.#offset + innerHeight + MARGIN];
    const [items, titles] = [new Map(), new Map()];
    for (const block of this.#blocks) {
      const near = block.top < to && block.top + block.height > from;
      const active = block.start <= this.#active && this.#active < block.end;
      if (near && block.title) titles.set(block.start, [block.title, block.top]);
      if (!near && !active) block.hits = block.boxes = null;
      else if (block.hits) {
        if (block.doubts != null) titles.set(-1, ["Less likely", block.top + block.doubts]);
        block.boxes.forEach((box, i) => {
          const [index, top] = [block.start + i, block.top + box.top];
          if ((top < to && top + box.height > from) || index === this.#active)
            items.set(index, [block.hits[i], { ...box, top }]);
        });
      } else if (near && this.#loading < REQUESTS) this.#load(block);
    }
    reconcile(
      this.#headings,
      this.#titles,
      titles,
      (title) => h("h2", title),
      (element, top) => (element.style.top = `${top}px`),
    );
    reconcile(this.#list, this.#items, items, (hit, index) => this.#create(hit, index), place);
  }

  #create(hit, index) {
    const element = item(hit, index, this);
    Object.assign(element, { ariaPosInSet: index + 1, ariaSetSize: this.results.total });
    setTabbable(element, index === this.#active);
    return element;
  }

  /** Tab stops at one item only, so that it can leave the list. The arrow keys move within. */
  #activate(index) {
    this.#active = index;
    for (const [other, element] of this.#items) setTabbable(element, other === index);
  }

  /** Scroll to a hit and focus it. */
  async reveal(index) {
    index = clamp(index, 0, this.#blocks.at(-1).end - 1);
    this.#activate(index);
    if (!this.#blockOf(index).hits) await this.#load(this.#blockOf(index));
    this.#render();
    this.#items.get(index)?.scrollIntoView({ block: "nearest" });
    this.#items.get(index)?.querySelector("a").focus({ preventScroll: true });
  }

  /** The items that exist now, by index. */
  get items() {
    return this.#items;
  }
}

function setTabbable(element, tabbable) {
  for (const control of element.querySelectorAll("a, button")) control.tabIndex = tabbable ? 0 : -1;
}

function place(element, { left, top, width, height }) {
  element.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
}

/** Make a parent hold one child for each of `wanted`, in order, moving none that stays. */
function reconcile(parent, existing, wanted, create, position) {
  for (const [key, element] of existing) {
    if (wanted.has(key)) continue;
    element.querySelector("img")?.removeAttribute("src"); // cancels a thumbnail that has been scrolled past
    element.remove();
    existing.delete(key);
  }
  let next = parent.firstChild;
  for (const [key, [value, where]] of wanted) {
    if (existing.has(key)) next = existing.get(key).nextSibling;
    else existing.set(key, parent.insertBefore(create(value, key), next));
    position(existing.get(key), where);
  }
}
