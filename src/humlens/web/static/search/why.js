// Why a hit matched: what the server says of the query's terms, and what the hit itself says of the example.

import { documentAddress, get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { clock, count, joined, titleOf } from "../core/format.js";
import { iconButton, popover } from "../ui/controls.js";
import { spinner } from "../ui/states.js";

/** `compared` names what the hit was compared with, if anything. */
export async function reasons(hit, { q, compared }) {
  const found = q ? await get(documentAddress(hit.id, "why"), { q }) : [];
  if (compared) found.push({ term: compared, steps: likeness(hit) });
  if (hit.moments && hit.confident)
    found.push({
      term: "In the video",
      steps: [`It matches at ${hit.moments.map(({ start }) => clock(start)).join(", ")}.`],
    });
  if (!found.length)
    return h("p.muted", q ? "It meets none of the terms for certain." : "Without a query, everything is listed.");
  return h(
    "dl.reasons",
    found.map(({ term, steps }) => [h("dt", term), steps.map((step) => h("dd", step))]),
  );
}

function likeness({ score, confident, passages = [], region_fractions: region }) {
  const passage = ({ start, end, semitones, tempo }) =>
    joined(
      `The tune is there from ${clock(start)} to ${clock(end)}`,
      Math.round(semitones) &&
        `${count(Math.abs(Math.round(semitones)), "semitone")} ${semitones > 0 ? "lower" : "higher"}`,
      tempo && `at ${Math.round(100 / tempo)}% of the speed`,
    );
  return [
    `${confident ? "A real match" : "Only the least bad"}, with a score of ${score.toFixed(2)}.`,
    ...passages.slice(0, 3).map(passage),
    ...(region && confident ? ["The outlined part is what matches."] : []),
  ];
}

export const whyButton = (hit, why) =>
  iconButton("info", `Why ${titleOf(hit)} matched`, async (event) => {
    const content = h("div.why", spinner("Asking…"));
    const box = popover(event.currentTarget, content);
    fill(content, await why(hit));
    box.position();
  });
