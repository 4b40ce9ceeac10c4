// A search's hits as the views show them: the server's notes, then the grid, with each hit able to say why.

import { searchAddress } from "../core/query.js";
import { Grid } from "../grid/grid.js";
import { button } from "../ui/controls.js";
import { empty, notice } from "../ui/states.js";
import { reasons, whyButton } from "./why.js";

/** `q` and `compared` are what was asked, for the reasons. `advice` is what to try when nothing matches well. */
export async function hitList(
  results,
  signal,
  { q, compared, extras, advice = "Try fewer words or filters, or check the spelling." },
) {
  const first = await results.at(0);
  const why = (hit) => reasons(hit, { q, compared });
  return [
    results.notes.map((note) => notice(note)),
    first?.confident === false && notice(`Nothing matches for certain. ${advice}`),
    first
      ? new Grid(results, signal, { q, why, extras: (hit, index) => [whyButton(hit, why), extras?.(hit, index)] })
          .element
      : empty("search", "Nothing found", advice, q && button("Show everything", searchAddress(""))),
  ];
}
