// The moments of a video that match a search, as marks on its seek bar.

import { fill, h } from "../core/dom.js";
import { clock } from "../core/format.js";

/** Puts a button over the slider of `position` for each of the spans, which plays `source` from there. */
export function markMoments(position, spans, source) {
  const slider = position.querySelector("input");
  const mark = ({ start, end }, duration) =>
    h("button.moment", {
      type: "button",
      title: `Match at ${clock(start)}`,
      "aria-label": `Match at ${clock(start)}`,
      style: {
        left: `${(100 * start) / duration}%`,
        width: `${(100 * (Math.min(end, duration) - start)) / duration}%`,
      },
      onclick: () => {
        source.time = start;
        source.play();
      },
    });
  const track = h("div.marked");
  slider.replaceWith(track);
  const inOrder = spans.toSorted((a, b) => a.start - b.start);
  const marks = h("div.moments", { role: "group", "aria-label": "Matching moments" });
  track.append(marks, slider);
  // Someone from whom the details are hidden learns the length only from the video itself.
  const draw = () => {
    const duration = source.duration || inOrder.at(-1).end;
    fill(
      marks,
      inOrder.map((span) => mark(span, duration)),
    );
  };
  source.element.addEventListener("loadedmetadata", draw, { once: true });
}
