// Questions that need an answer before going on.

import { fill, h } from "../core/dom.js";
import { button, field, form, iconButton } from "./controls.js";

/** Open a dialog, which is removed when it closes. */
export function dialog(title, ...content) {
  const box = h(
    "dialog",
    { "aria-label": title, onclose: () => box.remove(), onpointerdown: (event) => event.target === box && box.close() },
    h(
      "div.sheet",
      h("h2", title),
      content,
      iconButton("close", "Close", () => box.close()),
    ),
  );
  document.body.append(box);
  box.showModal();
  return box;
}

/** Ask with a form. It stays open, and shows the reason, if `submit` is refused. */
export function ask(title, content, verb, submit) {
  const problem = h("p.problem", { role: "alert" });
  const confirm = button(verb, null, { type: "submit", primary: true });
  const submitted = async (values) => {
    confirm.disabled = true;
    try {
      await submit(values);
      box.close();
    } catch (error) {
      if (error.status === undefined) throw error;
      fill(problem, error.message);
    } finally {
      confirm.disabled = false;
    }
  };
  const box = dialog(
    title,
    form(
      "form.stack",
      submitted,
      content,
      problem,
      h(
        "div.actions.end",
        button("Cancel", () => box.close()),
        confirm,
      ),
    ),
  );
  return box;
}

let lists = 0;

/** A text field that offers `choices`, a list or the promise of one. */
export function suggesting(attributes, choices) {
  const list = h("datalist", { id: `choices-${++lists}` });
  Promise.resolve(choices).then((values) =>
    fill(
      list,
      values.map((value) => h("option", { value })),
    ),
  );
  return [h("input", { type: "text", required: true, autocomplete: "off", list: list.id, ...attributes }), list];
}

/** Show something that is to be copied. */
export function showSecret(title, value, hint) {
  const input = h("input", { readonly: true, value, onfocus: () => input.select() });
  const copy = button("Copy", () => navigator.clipboard.writeText(value).then(() => fill(copy, "Copied")), {
    primary: true,
  });
  dialog(title, field("Text to copy", input, hint), navigator.clipboard && h("div.actions.end", copy));
}
