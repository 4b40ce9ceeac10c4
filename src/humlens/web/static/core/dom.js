// Building elements. Strings only ever become text, so no name, tag or caption can turn into markup.

/** `h("a.card.wide", {href, onclick, "aria-label": text}, ...children)`. Null and false are left out. */
export const h = (spec, ...rest) => build(spec, (tag) => document.createElement(tag), rest);

/** Like `h`, for SVG. */
export const s = (spec, ...rest) =>
  build(spec, (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), rest);

function build(spec, create, rest) {
  const [tag, ...classes] = spec.split(".");
  const element = create(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || (value === false && !name.startsWith("aria-"))) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style")
      Object.assign(element.style, value); // the security policy forbids the attribute
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
  return fill(element, rest);
}

/** Replace an element's children. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child));
  return element;
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export function debounced(action, milliseconds) {
  let timer;
  return (...values) => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds, ...values);
  };
}

/** Whether a key belongs to a field, a menu or a dialog rather than to the page's shortcuts. */
export const keyIsTaken = (event) =>
  event.defaultPrevented ||
  event.altKey ||
  Boolean(document.querySelector("dialog[open]")) ||
  Boolean(event.target.closest?.("input:not([type=checkbox]), textarea, select, dialog, :popover-open"));

/** Redraw a part of the page. What was being typed in a field with a `data-key` stays, unless it has been sent. */
export function keepingTyped(element, redraw) {
  const fields = () => [...element.querySelectorAll("input[data-key]")];
  const typed = new Map(
    fields().map((input) => [input.dataset.key, input.value === input.dataset.sent ? "" : input.value]),
  );
  redraw();
  for (const input of fields()) input.value ||= typed.get(input.dataset.key) ?? "";
}

/** Follow one pointer from its `pointerdown` until it lifts. */
export function drag(down, moved, lifted = () => {}) {
  const done = new AbortController();
  const on = (name, action) =>
    addEventListener(name, (event) => event.pointerId === down.pointerId && action(event), { signal: done.signal });
  on("pointermove", moved);
  for (const name of ["pointerup", "pointercancel"]) on(name, (event) => (done.abort(), lifted(event)));
}

/** Where a pointer is in an element, as fractions of its size. */
export function fractionsIn(element, event) {
  const box = element.getBoundingClientRect();
  return [clamp((event.clientX - box.left) / box.width, 0, 1), clamp((event.clientY - box.top) / box.height, 0, 1)];
}

/** Put an element where a box is. Boxes are left, top, width and height, as fractions of the picture. */
export const boxStyle = (box) =>
  Object.fromEntries(["left", "top", "width", "height"].map((side, i) => [side, `${100 * box[i]}%`]));
