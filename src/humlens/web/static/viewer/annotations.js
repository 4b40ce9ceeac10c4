// What people say of a document: its rating, tags, people, events, comments and rights.

import { RIGHTS, annotate, askAnnotation, knownValues, labelOf, unannotate } from "../annotate/annotations.js";
import { address } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, joined, moment } from "../core/format.js";
import { searchAddress, term } from "../core/query.js";
import { chip, form, iconButton, part, row, rows } from "../ui/controls.js";
import { suggesting } from "../ui/dialog.js";

const SYMBOLS = { who: "person", where: "place", when: "calendar" };

export const mayAdd = (shown) => ["add", "change"].includes(shown.access.metadata);

const remover = (shown, one) => one.removable && (() => unannotate([shown], { ids: [one.id] }));
const adder = (shown, label, ...kinds) =>
  mayAdd(shown) && iconButton("plus", label, () => askAnnotation(label, [shown], kinds), { "data-key": label });
const authorOf = (one) => one.credit || (one.origin === "file" ? "From the file" : one.author);

/** The stars are the visitor's own rating, or else the document's. Pressing their own again takes it back. */
export function rating(shown, annotations, me) {
  const ratings = annotations.filter(({ kind, position }) => kind === "rating" && !position);
  const mine = ratings.find(({ author, origin }) => author === me.name && origin === "user");
  const stars = (one) => (5 * (one.value - one.scale[0])) / (one.scale[1] - one.scale[0]);
  const shownStars = Math.round(mine ? stars(mine) : (shown.rating ?? 0));
  const press = (value) => () =>
    mine && value === shownStars ? remover(shown, mine)() : annotate([shown], { kind: "rating", value });
  const others = ratings
    .filter((one) => one.author !== me.name)
    .map((one) => `${one.author}: ${one.value} of ${one.scale[1]}`);
  const buttons = [1, 2, 3, 4, 5].map((value) =>
    iconButton("star", count(value, "star"), press(value), {
      "aria-pressed": value <= shownStars,
      disabled: !mayAdd(shown),
      "data-key": `star ${value}`,
    }),
  );
  return h("div.stars", { role: "group", "aria-label": "Rating" }, buttons, h("span.muted", joined(others)));
}

function chips(shown, annotations) {
  const hrefOf = ({ context, kind, value }) =>
    context === "who"
      ? address("/people", { name: kind === "tag" ? value.split(/(?<!\\)\//).at(-1) : value })
      : searchAddress(term(kind === "event" ? "event" : "tag", value));
  const items = annotations.map((one) =>
    chip(joined(one.value.replaceAll("\\/", "/"), one.role, one.event), {
      href: hrefOf(one),
      symbol: one.position ? "crop" : one.kind === "event" ? "calendar" : SYMBOLS[one.context],
      title: authorOf(one),
      onremove: remover(shown, one),
    }),
  );
  return h("div.chips", items);
}

const entry = (shown, kind, label, choices) =>
  mayAdd(shown) &&
  form(
    "form.inline",
    (values, element) => {
      element.elements.value.dataset.sent = values.value;
      return annotate([shown], { kind, ...values });
    },
    choices
      ? suggesting({ name: "value", placeholder: label, "aria-label": label, "data-key": kind }, choices)
      : h("input", {
          name: "value",
          required: true,
          autocomplete: "off",
          placeholder: label,
          "aria-label": label,
          "data-key": kind,
        }),
    iconButton("check", `Save the ${kind}`, null, { type: "submit" }),
  );

export function tagsPart(shown, annotations, suggestions) {
  const tags = annotations.filter(({ context, kind }) => context && context !== "who" && kind !== "event");
  return part(
    "Tags",
    adder(shown, "Add a tag or a thing", "tag", "thing"),
    chips(shown, tags),
    suggestions,
    entry(shown, "tag", "Add a tag", knownValues("tag")),
  );
}

export function peoplePart(shown, annotations) {
  const named = annotations.filter(({ context, kind }) => context === "who" || kind === "event");
  return part("People and events", adder(shown, "Add a person or an event", "person", "event"), chips(shown, named));
}

function listed(shown, label, annotations, about) {
  const removal = (one) =>
    one.removable && iconButton("close", `Remove ${one.value.slice(0, 40)}`, remover(shown, one));
  return (
    annotations.length > 0 &&
    rows(
      label,
      annotations.map((one) => row(null, one.value, [about(one)], removal(one))),
    )
  );
}

export function commentsPart(shown, annotations) {
  const comments = annotations.filter(({ kind, position }) => kind === "comment" || (kind === "rating" && position));
  const about = (one) =>
    joined(one.kind === "rating" && "Stars", authorOf(one), moment(one.created), one.position && "on a region");
  return part("Comments", null, listed(shown, "Comments", comments, about), entry(shown, "comment", "Add a comment"));
}

export function rightsPart(shown, annotations) {
  const stated = annotations.filter(({ kind }) => RIGHTS.includes(kind));
  const fromFile =
    shown.rights && !stated.some(({ value }) => value === shown.rights)
      ? [{ kind: "copyright", value: shown.rights }]
      : [];
  return part(
    "Rights",
    adder(shown, "State rights", ...RIGHTS),
    listed(shown, "Rights", [...fromFile, ...stated], (one) => joined(labelOf(one.kind), one.type)),
  );
}
