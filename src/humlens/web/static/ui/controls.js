// Buttons, menus and other small parts that every view uses.

import { get, pictureAddress } from "../core/api.js";
import { clamp, fill, h } from "../core/dom.js";
import { icon } from "../core/icons.js";

/** `action` is a function, or an address to link to. */
function control(classes, action, attributes, ...children) {
  return typeof action === "string"
    ? h(`a${classes}`, { href: action, ...attributes }, children)
    : h(`button${classes}`, { type: "button", onclick: action, ...attributes }, children);
}

export const button = (label, action, { symbol, primary, ...attributes } = {}) =>
  control(primary ? ".button.primary" : ".button", action, attributes, symbol && icon(symbol), label);

export const iconButton = (symbol, label, action, attributes = {}) =>
  control(".icon-button", action, { "aria-label": label, title: label, ...attributes }, icon(symbol));

/** Change what an icon button shows and says. */
export function relabel(target, symbol, label) {
  if (target.title === label) return;
  target.title = target.ariaLabel = label;
  fill(target, icon(symbol));
}

/** A label that may link somewhere and may be taken off. */
export const chip = (label, { href, symbol, title, onremove } = {}) =>
  h(
    "span.chip",
    { title },
    h(href ? "a" : "span", { href }, symbol && icon(symbol), h("span", label)),
    onremove && iconButton("close", `Remove ${label}`, onremove),
  );

export const field = (label, input, hint) => h("label.field", h("span", label), input, hint && h("small", hint));

/** `options` maps values to labels. */
export const select = (options, value, attributes = {}) =>
  h(
    "select",
    attributes,
    Object.entries(options).map(([key, label]) => h("option", { value: key, selected: key === value }, label)),
  );

/** A form that calls `submit` with its values. */
export const form = (spec, submit, ...children) =>
  h(
    spec,
    {
      onsubmit: (event) => (
        event.preventDefault(),
        submit(Object.fromEntries(new FormData(event.target)), event.target)
      ),
    },
    children,
  );

export const heading = (title, about, ...actions) =>
  h("div.heading", h("div", h("h1", title), about && h("p.muted", about)), h("div.actions", actions));

export const panel = (title, ...children) => h("section.panel", h("h2", title), children);

/** A small heading with one control beside it, over some content. */
export const part = (title, action, ...content) => h("section.part", h("div", h("h2", title), action), content);

/** Links between the parts of one view. `parts` maps labels to addresses. */
export const tabs = (label, parts, current) =>
  h(
    "nav.tabs",
    { "aria-label": label },
    Object.entries(parts).map(([name, href]) => h("a", { href, "aria-current": name === current && "page" }, name)),
  );

/** A document's thumbnail, or an icon where it has none. */
export const cover = (id, symbol = "photo") =>
  h(
    "span.cover",
    id
      ? h("img", {
          src: pictureAddress(id),
          alt: "",
          loading: "lazy",
          onerror: (event) => event.target.replaceWith(icon(symbol)),
        })
      : icon(symbol),
  );

/** The thumbnail of a query's first hit, asked for when it comes into view. `adjust(hit, img)` may crop it. */
export function coverOfSearch(q, symbol, adjust) {
  const element = cover(null, symbol);
  const watcher = new IntersectionObserver(async (entries) => {
    if (!entries.at(-1).isIntersecting) return;
    watcher.disconnect();
    const [first] = await get("/api/search", { q, limit: 1 });
    if (!first?.thumbnail) return;
    const picture = cover(first.id, symbol).firstChild;
    await adjust?.(first, picture);
    fill(element, picture);
  });
  watcher.observe(element);
  return element;
}

export const card = (href, picture, title, about) =>
  h("li", h("a.card", { href }, picture, h("strong", title), h("span.muted", about)));

export const cards = (label, items) => h("ul.cards", { "aria-label": label }, items);

/** Show `content` beside the control that was pressed, until something else is. If it grows, call `position`. */
export function popover(anchor, content) {
  const box = h("div.popover", { popover: "auto" }, content);
  box.addEventListener("toggle", (event) => event.newState === "closed" && box.remove());
  (anchor.closest("dialog, header, main, section") ?? document.body).append(box);
  box.showPopover();
  box.position = () => {
    const { left, top, bottom } = anchor.getBoundingClientRect();
    const below = bottom + box.offsetHeight + 12 < innerHeight;
    box.style.left = `${clamp(left, 8, document.body.clientWidth - box.offsetWidth - 8)}px`;
    box.style.top = `${below ? bottom + 4 : Math.max(8, top - box.offsetHeight - 4)}px`;
  };
  box.position();
  (box.querySelector("a, button, input") ?? Object.assign(box, { tabIndex: -1 })).focus();
  box.addEventListener("beforetoggle", () => box.contains(document.activeElement) && anchor.focus());
  return box;
}

/** Open a menu of `[symbol, label, action, attributes]`. Empty entries are left out. */
export function menu(anchor, entries) {
  const items = entries
    .filter((entry) => entry)
    .map(([symbol, label, action, attributes]) =>
      control(".item", action, { role: "menuitem", ...attributes }, icon(symbol), label),
    );
  const onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    items.at((items.indexOf(event.target) + step) % items.length).focus();
  };
  const box = popover(anchor, h("div.menu", { role: "menu", onkeydown }, items));
  box.addEventListener("click", () => box.hidePopover(), { capture: true });
}

export const menuButton = (label, entries, symbol = "more") =>
  iconButton(symbol, label, (event) => menu(event.currentTarget, entries()), { "aria-haspopup": "menu" });

/** One entry of `rows`: a picture or icon, a title, lines of small print, and controls. */
export const row = (front, title, details, ...controls) =>
  h(
    "li.row",
    front,
    h(
      "div.words",
      h("strong", title),
      details.map((line) => line && h("span.muted", line)),
    ),
    controls,
  );

export const rows = (label, items) => h("ul.rows", { "aria-label": label }, items);
