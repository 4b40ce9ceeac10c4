// Reordering a list by dragging one hit onto another. Each hit's arrows do the same by touch and by keyboard.

/** `moved(hit, position)` gets the position that it was dropped on, counted from 1. */
export function reorderByDragging(list, results, moved) {
  let from = null;
  const itemOf = (event) => event.target.closest?.("li");
  const mark = (item) => {
    list.querySelector(".drop-target")?.classList.remove("drop-target");
    item?.classList.add("drop-target");
  };
  list.addEventListener("dragstart", (event) => (from = Number(itemOf(event)?.ariaPosInSet)));
  list.addEventListener("dragend", () => ((from = null), mark(null)));
  list.addEventListener("dragover", (event) => {
    if (!from) return;
    event.preventDefault();
    mark(itemOf(event));
  });
  list.addEventListener("drop", async (event) => {
    if (!from) return;
    event.preventDefault();
    event.stopPropagation(); // anywhere else, what is dropped is searched for
    const [index, to] = [from - 1, Number(itemOf(event)?.ariaPosInSet)];
    if (to && to !== from) moved(await results.at(index), to);
  });
}
