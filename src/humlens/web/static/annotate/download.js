// Downloading many files as one zip archive.

import { address } from "../core/api.js";
import { h } from "../core/dom.js";

const LABEL = "Download as a zip";

export const downloadQuery = (q, name) => [
  "download",
  LABEL,
  address("/api/archive.zip", { q, name }),
  { download: "" },
];

/** A form carries the ids, since a large selection does not fit in an address. */
export const downloadSelection = (ids) => [
  "download",
  LABEL,
  () => {
    const fields = ids.map((id) => h("input", { type: "hidden", name: "document", value: id }));
    const form = document.body.appendChild(h("form", { method: "post", action: "/api/archive.zip" }, fields));
    form.submit();
    form.remove();
  },
];
