// A field for a new password, which can be shown to check it or to pass it on.

import { h } from "../core/dom.js";
import { field } from "./controls.js";

export function passwordField(label, attributes = {}) {
  const defaults = { name: "password", type: "password", required: true, autocomplete: "new-password" };
  const input = h("input", { ...defaults, ...attributes });
  const show = h("input", { type: "checkbox", onchange: () => (input.type = show.checked ? "text" : "password") });
  return [field(label, input), h("label.inline", show, "Show it")];
}
