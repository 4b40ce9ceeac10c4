// The hits that are selected, and the bar that acts on them.

import { drag, fill, h, keyIsTaken } from "../core/dom.js";
import { on } from "../core/events.js";
import { number } from "../core/format.js";
import { iconButton, menuButton } from "../ui/controls.js";
import { toast } from "../ui/toasts.js";

const MOST = 5000;
const IN_THE_BAR = 4;
const HOLD_MILLISECONDS = 450;

const chosen = new Map();
let grid = null;
let last = null;
let held = false;

export const selectionBar = h("section.selection", { hidden: true, "aria-label": "Selection" });

export const selection = {
  follow: (next) => (grid = next),
  has: (hit) => chosen.has(hit.id),
  get size() {
    return chosen.size;
  },

  /** With `extend`, everything from the hit toggled last is selected. */
  async toggle(index, extend) {
    if (extend && last != null) await add(Math.min(index, last), Math.max(index, last) + 1);
    else {
      const hit = await grid.results.at(index);
      if (!chosen.delete(hit.id)) chosen.set(hit.id, hit);
    }
    last = index;
    await show();
  },

  /** While something is selected, a click on a hit selects too. */
  clicked(index, event) {
    if (!event.detail || !(chosen.size || held)) return;
    event.preventDefault();
    if (!held) selection.toggle(index, event.shiftKey);
  },

  /** A finger cannot hover to find the mark, so holding it on a hit selects. */
  pressed(down) {
    const link = down.target.closest("a[data-index]");
    held = false;
    if (!link || down.pointerType !== "touch") return;
    const timer = setTimeout(() => ((held = true), selection.toggle(Number(link.dataset.index))), HOLD_MILLISECONDS);
    link.oncontextmenu = (event) => event.preventDefault();
    drag(
      down,
      () => {},
      () => clearTimeout(timer),
    ); // scrolling cancels the pointer
  },

  all: () => add(0, grid.results.total).then(show),

  clear() {
    chosen.clear();
    last = null;
    return show();
  },
};

async function add(start, end) {
  if (end - start > MOST) toast(`The first ${number(MOST)} are selected. Narrow the search to reach the rest.`);
  for (const hit of await grid.results.range(start, Math.min(end, start + MOST))) chosen.set(hit.id, hit);
}

async function show() {
  for (const element of grid?.items.values() ?? [])
    element.querySelector(".pick").ariaPressed = chosen.has(element.dataset.id);
  document.body.classList.toggle("selecting", chosen.size > 0);
  const { actionsFor } = chosen.size ? await import("../annotate/actions.js") : {};
  selectionBar.hidden = !chosen.size;
  if (!chosen.size) return;
  const actions = actionsFor([...chosen.values()], grid.options, selection.clear);
  fill(
    selectionBar,
    iconButton("close", "Clear the selection", selection.clear),
    h("strong", { role: "status" }, `${number(chosen.size)} selected`),
    actions.slice(0, IN_THE_BAR).map((action) => iconButton(...action)),
    menuButton("More actions", () => [["check", "Select all", selection.all], ...actions.slice(IN_THE_BAR)]),
  );
}

let address;
on("navigated", (url) => {
  if (url.href !== address) selection.clear();
  address = url.href;
});
addEventListener("keydown", (event) => event.key === "Escape" && !keyIsTaken(event) && selection.clear());
