// Every photo and video, the newest first.

import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { on } from "../core/events.js";
import { count, wallTime } from "../core/format.js";
import { navigate, refresh } from "../core/router.js";
import { Grid } from "../grid/grid.js";
import { Results } from "../grid/results.js";
import { scrubber } from "../grid/scrubber.js";
import { selection } from "../grid/selection.js";
import { memories } from "../places/memories.js";
import { button } from "../ui/controls.js";
import { empty } from "../ui/states.js";

const PICTURES = "kind:photo or kind:video";
const FEW = 5;
const REFRESH_SECONDS = 4;

export default async function photos(parameters, signal) {
  if (parameters.size) return navigate(`/search?${parameters}`, { replace: true });
  const [results, months] = await Promise.all([Results.of({ q: PICTURES }, signal), get("/api/timeline", {}, signal)]);
  followIndexing(results.total, signal);
  if (!months.length) {
    const advice = "Add a folder or upload some. They appear here as soon as indexing has seen them.";
    return {
      title: "Photos",
      content: empty(
        "photo",
        "No photos yet",
        advice,
        button("Add a folder", "/library", { primary: true }),
        button("Upload", "/upload"),
      ),
    };
  }
  const sections = sectionsOf(months);
  const grid = new Grid(results, signal, { sections });
  return {
    title: "Photos",
    content: h(
      "div.timeline",
      h("h1.unseen", `Photos: ${count(results.total, "picture")}`),
      await memories(signal),
      grid.element,
      scrubber(grid, sections),
    ),
  };
}

/** Neighbouring months with only a few pictures share a heading. */
function sectionsOf(months) {
  const sections = [];
  for (const { month, count, undated } of months) {
    const last = sections.at(-1);
    if (!month) sections.push({ count, year: "", title: undated ? "Undated" : "Shared without dates" });
    else if (last?.count < FEW && count < FEW)
      Object.assign(last, { count: last.count + count, title: `${wallTime(month)} – ${wallTime(last.month)}` });
    else sections.push({ month, count, year: month.slice(0, 4), title: wallTime(month) });
  }
  return sections;
}

/** New pictures appear by themselves, unless that would move things under the visitor's hands. */
function followIndexing(total, signal) {
  let asked = total ? Date.now() : 0;
  const look = async ({ finished }) => {
    if (!finished && Date.now() - asked < REFRESH_SECONDS * 1000) return;
    asked = Date.now();
    const now = (await get("/api/timeline", {}, signal)).reduce((sum, { count }) => sum + count, 0);
    if (now !== total && !selection.size && (finished || scrollY < innerHeight / 2)) refresh();
  };
  on("indexed", look, signal);
}
