// The years beside the timeline, along which one drags to any month.

import { clamp, drag, fill, fractionsIn, h } from "../core/dom.js";

const LABEL_SPACING = 22;

/** `sections` are the grid's, each with its `year`. */
export function scrubber(grid, sections) {
  let total = 0;
  const starts = sections.map(({ count }) => (total += count) - count);
  const [years, thumb] = [h("div"), h("span.thumb")];
  const element = h(
    "div.scrubber",
    { role: "slider", tabindex: 0, "aria-label": "Date", "aria-orientation": "vertical" },
    years,
    thumb,
  );
  Object.assign(element, { ariaValueMin: 0, ariaValueMax: sections.length - 1, ariaValueNow: 0 });
  const range = () => document.documentElement.scrollHeight - innerHeight;
  const above = () => grid.element.offsetTop - grid.element.parentNode.offsetTop;
  const scrollFor = (section) => (section ? above() + grid.offsetOf(starts[section]) : 0);

  function follow() {
    const index = grid.indexAt(scrollY - above() + 1);
    element.ariaValueNow = starts.findLastIndex((start) => start <= index);
    thumb.dataset.label = element.ariaValueText = sections[element.ariaValueNow].title;
    thumb.style.top = `${(100 * scrollY) / range()}%`;
  }

  function label() {
    element.hidden = range() < innerHeight;
    const [height, whole, labels] = [element.clientHeight, range(), []];
    let lastTop = -Infinity;
    sections.forEach(({ year }, i) => {
      if (year === sections[i - 1]?.year) return;
      const top = Math.min(scrollFor(i) / whole, 1) * height;
      if (top - lastTop < LABEL_SPACING) return;
      labels.push(h("span", { style: { top: `${top}px` } }, year));
      lastTop = top;
    });
    fill(years, labels);
    follow();
  }

  element.addEventListener("pointerdown", (down) => {
    const go = (event) => scrollTo(0, fractionsIn(element, event)[1] * range());
    down.preventDefault();
    element.classList.add("held");
    go(down);
    drag(down, go, () => element.classList.remove("held"));
  });
  element.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -12, PageDown: 12, Home: -Infinity, End: Infinity }[event.key];
    if (!step) return;
    event.preventDefault();
    scrollTo(0, scrollFor(clamp(Number(element.ariaValueNow) + step, 0, sections.length - 1)));
  });
  grid.element.addEventListener("arranged", label);
  addEventListener("scroll", follow, { signal: grid.signal, passive: true });
  return element;
}
