// What the visitor has shared and hidden, and their guest links.

import { holderInWords, isHide, linkInWords, rightsInWords, withdraw } from "../annotate/sharing.js";
import { address, get, remove } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, moment } from "../core/format.js";
import { icon } from "../core/icons.js";
import { button, cover, heading, panel, row, rows } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { done } from "../ui/journal.js";

const ONE_BY_ONE = 8;

export default async function sharing(parameters, signal) {
  const [all, links] = await Promise.all([get("/api/shares", {}, signal), get("/api/links", {}, signal)]);
  const [shares, hides] = [shareRows(all.filter((share) => !isHide(share))), shareRows(all.filter(isHide))];
  return {
    title: "Sharing",
    content: h(
      "div.page",
      heading("Sharing", "Everything is private until you share it."),
      panel(
        "With the household",
        shares.length
          ? rows("Shares", shares)
          : h("p.muted", "Nothing yet. Choose Share on a photo, a selection, an album, a folder or a search."),
      ),
      hides.length > 0 &&
        panel("Hidden", h("p.muted", "These stay out of wider shares and of guest links."), rows("Hides", hides)),
      panel(
        "Guest links",
        links.length
          ? rows("Guest links", links.map(linkRow))
          : h("p.muted", "None. A guest link lets someone without an account look, until it expires."),
      ),
    ),
  };
}

function shareRows(shares) {
  const alike = Map.groupBy(shares, ({ kind, target, to, content, metadata }) =>
    JSON.stringify([kind === "document" || [kind, target], to, content, metadata]),
  );
  return [...alike.values()]
    .flatMap((group) => (group.length > ONE_BY_ONE ? [group] : group.map((share) => [share])))
    .map(shareRow);
}

/** One share, or many of documents with the same rights. */
function shareRow(group) {
  const [share] = group;
  const { kind, target, name, documents } = share;
  if (kind === "contribution")
    return row(cover(null, "album"), h("a", { href: address("/albums", { name }) }, name), [
      `Whoever has this album of ${share.to} sees the ${count(documents, "item")} that you added.`,
    ]);
  const what = kind === "document" ? { documents: group.map((each) => each.target) } : { [kind]: target };
  const [title, to] = [group.length > 1 ? count(group.length, "item") : name, holderInWords(share.to)];
  const front = kind === "document" ? cover(target) : cover(null, kind === "folder" ? "folder" : "album");
  const nothing = kind === "folder" ? "Covers nothing: the folder is empty, gone or removed." : "Covers nothing yet.";
  const [verb, label] = isHide(share)
    ? ["Stop hiding", `Stop hiding ${title} from ${to}`]
    : ["Withdraw", `Withdraw ${title} from ${to}`];
  return row(
    front,
    `${title}, ${isHide(share) ? "from" : "with"} ${to}`,
    [rightsInWords(share), kind !== "document" && (documents ? count(documents, "item") : h("span.problem", nothing))],
    button(verb, () => withdraw(what, share), { "aria-label": label }),
  );
}

const linkRow = (link) =>
  row(
    icon(link.documents ? "link" : "warning"),
    link.name || "Untitled link",
    [h(link.documents ? "span" : "span.problem", `Covers ${linkInWords(link)}`), `Until ${moment(link.expires)}`],
    button("End", () => endLink(link.id), { "aria-label": `End ${link.name || "this link"}` }),
  );

const endLink = (id) =>
  ask("End this link?", h("p", "It stops working at once, and cannot be brought back."), "End the link", () =>
    remove(`/api/links/${id}`).then(() => done("The link has ended.")),
  );
