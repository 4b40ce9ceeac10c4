// Offers for the term being typed: fields, tags, people, artists and more.

import { get } from "../core/api.js";
import { debounced, fill, h } from "../core/dom.js";
import { number } from "../core/format.js";

// The last term, whose quotation mark may still be open.
const TERM = /(?:[^\s()^"]*"[^"]*|[^\s()^"]*)$/;

function typedTerm(text) {
  const open = text.split('"').length % 2 === 0;
  return (open ? text.match(TERM) : text.match(/[^\s()^"]*$/))[0];
}

export function completion(input) {
  const list = h("ul.offers", { id: "offers", role: "listbox", "aria-label": "Completions", hidden: true });
  input.setAttribute("aria-controls", list.id);
  input.ariaAutoComplete = "list";
  let [offers, marked, asking] = [[], -1, null];
  const before = () => input.value.slice(0, input.selectionStart);

  function show(next, mark = -1) {
    [offers, marked, list.hidden] = [next, mark, !next.length];
    const options = offers.map((offer, i) =>
      h(
        "li.item",
        {
          id: `offer-${i}`,
          role: "option",
          "aria-selected": i === marked,
          onmousedown: (event) => event.preventDefault(),
          onclick: () => accept(offer),
        },
        h("span.field-name", `${offer.field}:`),
        h("span.value", offer.value ?? h("span.muted", offer.help)),
        offer.count && h("span.muted", number(offer.count)),
      ),
    );
    fill(list, options);
    options[marked]?.scrollIntoView({ block: "nearest" });
    if (options[marked]) input.setAttribute("aria-activedescendant", options[marked].id);
    else input.removeAttribute("aria-activedescendant");
  }

  function close() {
    asking?.abort();
    show([]);
  }

  const ask = debounced(
    async ({ signal }) => show(await get("/api/completions", { text: typedTerm(before()) }, signal).catch(() => [])),
    80,
  );

  function open() {
    asking?.abort();
    asking = new AbortController();
    if (typedTerm(before()) || !input.value) ask(asking);
    else show([]);
  }

  function accept(offer) {
    const end = input.selectionStart;
    input.setRangeText(offer.term, end - typedTerm(before()).length, end, "end");
    if (offer.value == null) open();
    else input.form.requestSubmit();
  }

  input.addEventListener("input", open);
  input.addEventListener("click", open);
  input.addEventListener("blur", close);
  input.form.addEventListener("submit", close);
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && list.hidden) open();
    else if (step) show(offers, marked + step < 0 ? offers.length - 1 : (marked + step) % offers.length);
    else if (event.key === "Enter" && marked >= 0) accept(offers[marked]);
    else if (event.key === "Escape" && !list.hidden) close();
    else return;
    event.preventDefault();
  });
  return list;
}
