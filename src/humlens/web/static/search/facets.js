// What the hits have in common, with counts. Choosing a value narrows the search.

import { get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { number } from "../core/format.js";
import { icon } from "../core/icons.js";
import { language } from "../core/language.js";
import { narrowed } from "../core/query.js";
import { changed } from "../core/router.js";
import { popover } from "../ui/controls.js";

const SORTS = {
  "-taken": "Newest first",
  taken: "Oldest first",
  "-rating": "Best rated",
  name: "By name",
  "-added": "Last added",
};
const SORT = /(?:^|\s)sort:(\S+)/;

/** A button that opens a list of `[label, count, address]`. */
export function chooser(title, choices, name = title) {
  const open = (event) => {
    const links = choices.map(([label, count, href]) =>
      h("li", h("a.item", { href }, h("span.value", label), count && h("span.muted", number(count)))),
    );
    const box = popover(event.currentTarget, h("ul.menu", { "aria-label": name }, links));
    box.addEventListener("click", () => box.hidePopover());
  };
  return h("button.facet", { type: "button", onclick: open }, title, icon("down"));
}

/** A shuffled order has a number, so that its pages fit together. */
function orderChooser(query, ranked, scalars) {
  const plain = query.replace(SORT, "").trim();
  const orders = { "": ranked ? "Best first" : "Usual order", ...SORTS, [`random${Date.now() % 10000}`]: "Shuffled" };
  for (const [name, title] of Object.entries(scalars))
    Object.assign(orders, { [`-${name}`]: `${title}, highest first`, [name]: `${title}, lowest first` });
  const sorts = Object.entries(orders).map(([key, label]) => [
    label,
    null,
    changed({ q: key ? narrowed(plain, `sort:${key}`) : plain }),
  ]);
  const chosen = query.match(SORT)?.[1] ?? "";
  return chooser(orders[chosen] ?? (chosen.startsWith("random") ? "Shuffled" : "Sorted"), sorts, "Order");
}

/** The bar fills in after the hits are shown, so that they never wait for it. `kind` is that of an example. */
export function facets(query, signal, { ranked, kind }, ...more) {
  const order = h("span", orderChooser(query, ranked, {}));
  language().then(({ scalars }) => Object.keys(scalars).length && fill(order, orderChooser(query, ranked, scalars)));
  const fixed = [more, order];
  const bar = h("div.facets", { role: "group", "aria-label": "Narrow the search" }, fixed);
  get(
    "/api/facets",
    { q: kind ? narrowed(query, kind === "audio" ? "kind:audio" : "(kind:photo or kind:video)") : query },
    signal,
  ).then((found) => {
    const choices = (values) =>
      values.map(({ value, count, term }) => [value, count, changed({ q: narrowed(query, term) })]);
    bar.append(...found.map(({ title, values }) => chooser(title, choices(values))));
  });
  return bar;
}
