// Who can see one of the visitor's documents, and the shares and hides that decide it.

import { documentAddress, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { button, chip, iconButton, part } from "../ui/controls.js";
import { askShare, hide, holderInWords, isHide, linkInWords, rightsInWords, withdraw } from "./sharing.js";

export async function audienceOf(id, signal) {
  const [users, links, shares] = await Promise.all([
    get(documentAddress(id, "audience"), {}, signal),
    get("/api/links", { document: id }, signal),
    get("/api/shares", { document: id }, signal),
  ]);
  return { users, links, hides: shares.filter(isHide) };
}

export function audiencePart({ id, audience: { users, links, hides } }) {
  const fact = (symbol, first, second) =>
    h("li", icon(symbol), h("div.words", h("a", { href: "/sharing" }, first), h("span.muted", second)));
  const seers = [
    ...Object.entries(users).map(([name, rights]) => fact("person", name, rightsInWords(rights))),
    ...links.map((link) => fact("link", `Guests of ${link.name || "a link"}`, `Covers ${linkInWords(link)}`)),
  ];
  const chips = hides.map((share) => {
    const what = share.content === "hide" ? "Hidden" : "Details hidden";
    const own = share.kind === "document";
    return chip(`${what} from ${holderInWords(share.to)}${own ? "" : `, with ${share.name}`}`, {
      href: "/sharing",
      symbol: "shield",
      onremove: own && (() => withdraw({ documents: [id] }, share)),
    });
  });
  return part(
    "Who can see this",
    iconButton("plus", "Share", () => askShare({ documents: [id] }), { "data-key": "share" }),
    seers.length ? h("ul.facts", seers) : h("p.muted", "Only you."),
    chips.length > 0 && h("div.chips", chips),
    seers.length > 0 &&
      h(
        "div.actions",
        button("Hide", () => hide({ documents: [id] }), { symbol: "shield" }),
      ),
  );
}
