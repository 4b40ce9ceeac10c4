// What the hits have in common, with counts. Choosing a value narrows the search.

import { address, get, post } from "../core/api.js";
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
const LONG_LIST = 15;

/** A button that opens a list of `[label, count, changes]`. The changes apply to the address as it is by then. */
export function chooser(title, choices, name = title) {
  const open = (event) => {
    const links = choices.map(([label, count, changes]) =>
      h("li", h("a.item", { href: changed(changes) }, h("span.value", label), count && h("span.muted", number(count)))),
    );
    const list = h("ul.menu", { "aria-label": name }, links);
    const box = popover(event.currentTarget, [choices.length > LONG_LIST && sieve(name, list, choices), list]);
    list.addEventListener("click", () => box.hidePopover());
  };
  return h("button.facet", { type: "button", onclick: open }, title, icon("down"));
}

/** A field that keeps only those entries of a long list that hold what is typed. */
function sieve(name, list, choices) {
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const entries = [...list.children];
  const oninput = ({ target }) =>
    fill(
      list,
      entries.filter((_, i) => folded(choices[i][0]).includes(folded(target.value.trim()))),
    );
  return h("div", h("input", { type: "text", placeholder: "Filter", "aria-label": `Filter ${name}`, oninput }));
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
    { q: key ? narrowed(plain, `sort:${key}`) : plain },
  ]);
  const chosen = query.match(SORT)?.[1] ?? "";
  return chooser(orders[chosen] ?? (chosen.startsWith("random") ? "Shuffled" : "Sorted"), sorts, "Order");
}

/** The bar fills in after the hits are shown, so that they never wait for it. `file` is an example to upload. */
export function facets(asked, signal, { ranked, file }, ...more) {
  const query = asked.q;
  const order = h("span", orderChooser(query, ranked, {}));
  language().then(({ scalars }) => Object.keys(scalars).length && fill(order, orderChooser(query, ranked, scalars)));
  const fixed = [more, order];
  const bar = h("div.facets", { role: "group", "aria-label": "Narrow the search" }, fixed);
  const counting = file ? post(address("/api/facets", asked), file, signal) : get("/api/facets", asked, signal);
  counting.then((found) => {
    const choices = (values) => values.map(({ value, count, term }) => [value, count, { q: narrowed(query, term) }]);
    bar.append(...found.map(({ title, values }) => chooser(title, choices(values))));
  });
  return bar;
}
