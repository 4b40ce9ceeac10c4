// What the model sees in pictures, to accept or reject.

import { absent, documentAddress, get, post } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { count } from "../core/format.js";
import { icon } from "../core/icons.js";
import { iconButton } from "../ui/controls.js";
import { dialog } from "../ui/dialog.js";
import { recorded } from "../ui/journal.js";
import { spinner } from "../ui/states.js";

/** A chip for each concept that is suggested for any of the hits. */
export async function suggestionChips(hits, signal) {
  const holders = new Map();
  for (const { id } of hits) {
    for (const { name } of (await get(documentAddress(id, "suggestions"), {}, signal).catch(absent)) ?? [])
      holders.set(name, [...(holders.get(name) ?? []), id]);
  }
  return [...holders]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([name, documents]) => {
      const judge = (verdict) => async () => {
        recorded(`${verdict === "accept" ? "Tagged as" : "Will not suggest"} ${name}.`)(
          await post("/api/suggestions", { documents, [verdict]: [name] }),
        );
        chip.remove();
      };
      const label = hits.length > 1 ? `${name} (${documents.length})` : name;
      const chip = h(
        "span.chip.suggested",
        { title: "Suggested by the model" },
        h("span", icon("similar"), label),
        iconButton("check", `Accept ${name}`, judge("accept")),
        iconButton("close", `Reject ${name}`, judge("reject")),
      );
      return chip;
    });
}

export async function askSuggestions(hits) {
  const [list, life] = [h("div.chips", spinner("Looking…")), new AbortController()];
  dialog(`Suggestions for ${count(hits.length, "item")}`, list).addEventListener("close", () => life.abort());
  const chips = await suggestionChips(hits, life.signal);
  fill(list, chips.length ? chips : h("p.muted", "The model suggests nothing new for these."));
}
