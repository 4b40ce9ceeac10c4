// A hierarchy whose branches open and close. Each is built when it is first opened.

import { h } from "../core/dom.js";
import { number } from "../core/format.js";
import { iconButton } from "./controls.js";

const opened = new Set(); // outlives the view, so that choosing an entry closes nothing

/** Nodes are `{name, key, href, count, children}`, and `count` may be a function that promises it. */
export function tree(label, nodes, current) {
  const holds = (node) => node.key === current || node.children.some(holds);
  const branch = (node) => {
    const total = h("span.muted");
    Promise.resolve(node.count?.call?.() ?? node.count).then(
      (value) => (total.textContent = value ? number(value) : ""),
    );
    const link = h(
      "a.item",
      { href: node.href, "aria-current": node.key === current, "data-key": node.key },
      h("span.value", node.name),
      total,
    );
    if (!node.children.length) return h("li", h("div", link));
    let list;
    const set = (open) => {
      opened[open ? "add" : "delete"](node.key);
      toggle.ariaExpanded = open;
      if (open) list ??= item.appendChild(h("ul", node.children.map(branch)));
      if (list) list.hidden = !open;
    };
    const toggle = iconButton("right", `Inside ${node.name}`, () => set(!opened.has(node.key)));
    const item = h("li", h("div", toggle, link));
    set(opened.has(node.key) || holds(node) || (nodes.includes(node) && nodes.length < 4));
    return item;
  };
  return h("ul.tree", { "aria-label": label }, nodes.map(branch));
}
