// Where hits go: pictures in justified rows, everything else one to a line. Pure geometry, in pixels.

import { clamp } from "../core/dom.js";

export const HEADING = 52;
const GAP = 4;
const LINE = 58;
const USUAL_ASPECT = 1.3;

export const isPicture = (hit) => hit.kind === "photo" || hit.kind === "video";

const rowHeight = (width) => clamp(width / 5.6, 104, 220);
const aspect = (hit) => clamp(hit.width / hit.height || 1, 0.66, 3);

/** The height that so many pictures will about take, before their shapes are known. */
export function estimate(count, width) {
  const height = rowHeight(width);
  return Math.ceil((count * USUAL_ASPECT * height) / width) * (height + GAP);
}

/**
 * Boxes for some hits, and the offset at which the least bad ones begin, if that is among them.
 * `previous` is the hit before the first. With `continued`, more follow, so the last row is full too.
 */
export function layout(hits, width, { top = 0, previous, continued = false } = {}) {
  const boxes = [];
  let doubts = null;
  for (let start = 0, end; start < hits.length; start = end) {
    const first = hits[start];
    const alike = (hit) => isPicture(hit) === isPicture(first) && hit.confident === first.confident;
    for (end = start + 1; end < hits.length && alike(hits[end]);) end++;
    const before = hits[start - 1] ?? previous;
    if (first.confident === false && before?.confident !== false) [doubts, top] = [top, top + HEADING];
    else if (start) top += 2 * GAP;
    const run = hits.slice(start, end);
    for (const row of isPicture(first) ? rows(run, width, continued && end === hits.length) : lines(run, width)) {
      boxes.push(...row.map((box) => ({ ...box, top })));
      top += row[0].height + (isPicture(first) ? GAP : 0);
    }
  }
  return { boxes, height: top, doubts };
}

const lines = (hits, width) => hits.map(() => [{ left: 0, width, height: LINE }]);

function* rows(hits, width, full) {
  const aspects = hits.map(aspect);
  const usual = width / rowHeight(width);
  let remaining = aspects.reduce((sum, one) => sum + one);
  for (let start = 0, end; start < aspects.length; start = end) {
    // To end on a full row, what remains is shared evenly among a whole number of rows.
    const wanted = full ? remaining / Math.max(1, Math.round(remaining / usual)) : usual;
    let sum = aspects[start];
    for (end = start + 1; end < aspects.length && sum + aspects[end] / 2 < wanted; end++) sum += aspects[end];
    remaining -= sum;
    const filling = (width - GAP * (end - start - 1)) / sum;
    const height = end === aspects.length && sum < 0.8 * usual ? rowHeight(width) : filling;
    let left = 0;
    yield aspects.slice(start, end).map((one) => {
      const box = {
        left: Math.round(left),
        width: Math.round(left + one * height) - Math.round(left),
        height: Math.round(height),
      };
      left += one * height + GAP;
      return box;
    });
  }
}
