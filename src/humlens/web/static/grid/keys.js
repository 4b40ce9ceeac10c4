// Moving through a grid, and selecting in it, by keyboard.

import { selection } from "./selection.js";

export function gridKeys(grid, index, event) {
  const steps = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: grid.results.total - 1 };
  const down = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (event.altKey) return;
  if (down) grid.reveal(inNextRow(grid.items, index, down));
  else if (event.key in steps) grid.reveal(steps[event.key]);
  else if (event.key === " " && event.target.matches("a")) selection.toggle(index, event.shiftKey);
  else if (event.key === "a" && (event.ctrlKey || event.metaKey)) selection.all();
  else return;
  event.preventDefault();
}

/** The item of the row above or below whose middle is nearest. */
function inNextRow(items, index, down) {
  const from = items.get(index);
  const apart = (other) => Math.abs(other.offsetLeft + other.offsetWidth / 2 - from.offsetLeft - from.offsetWidth / 2);
  let best = index + down;
  while (items.get(best)?.offsetTop === from.offsetTop) best += down;
  const sameRow = (other) => items.has(other) && items.get(other).offsetTop === items.get(best).offsetTop;
  while (items.has(best) && sameRow(best + down) && apart(items.get(best + down)) < apart(items.get(best)))
    best += down;
  return best;
}
