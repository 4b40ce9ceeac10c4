// A text document, as it was written.

import { documentAddress, request } from "../core/api.js";
import { fill, h } from "../core/dom.js";

const BYTES_SHOWN = 1_000_000;

export function textStage(shown, signal) {
  const page = h("pre.prose", { tabindex: 0, role: "document", "aria-label": shown.name });
  request("GET", documentAddress(shown.id, "content"), undefined, {
    signal,
    headers: { Range: `bytes=0-${BYTES_SHOWN}` },
  })
    .then(
      (response) => response.text(),
      (error) => error.message,
    )
    .then((text) => fill(page, text));
  return { element: h("div.stage", page) };
}
