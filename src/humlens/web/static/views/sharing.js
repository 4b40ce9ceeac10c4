// What the visitor has shared, and their guest links.

import { rightsInWords } from "../annotate/sharing.js";
import { get, post, put, remove } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, moment } from "../core/format.js";
import { icon } from "../core/icons.js";
import { button, cover, heading, panel, row, rows } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { done } from "../ui/journal.js";

const ONE_BY_ONE = 8;

export default async function sharing(parameters, signal) {
  const [shares, links] = await Promise.all([get("/api/shares", {}, signal), get("/api/links", {}, signal)]);
  const alike = Map.groupBy(shares, ({ kind, target, to, content, metadata }) =>
    JSON.stringify([kind === "document" || [kind, target], to, content, metadata]),
  );
  const items = [...alike.values()]
    .flatMap((group) => (group.length > ONE_BY_ONE ? [group] : group.map((share) => [share])))
    .map(shareRow);
  const linkRows = links.map(({ id, name, expires }) =>
    row(
      icon("link"),
      name || "Untitled link",
      [`Works until ${moment(expires)}`],
      button("End", () => endLink(id), { "aria-label": `End ${name || "this link"}` }),
    ),
  );
  return {
    title: "Sharing",
    content: h(
      "div.page",
      heading("Sharing", "Everything is private until you share it."),
      panel(
        "With the household",
        items.length
          ? rows("Shares", items)
          : h("p.muted", "Nothing yet. Choose Share on a photo, a selection, an album, a folder or a search."),
      ),
      panel(
        "Guest links",
        links.length
          ? rows("Guest links", linkRows)
          : h("p.muted", "None. A guest link lets someone without an account look, until it expires."),
      ),
    ),
  };
}

/** One share, or many of documents with the same rights. */
function shareRow(group) {
  const [{ kind, target, name, to, content, metadata }] = group;
  const what = kind === "document" ? { documents: group.map((share) => share.target) } : { [kind]: target };
  const title = group.length > 1 ? count(group.length, "item") : name;
  const withdraw = async () => {
    const { known } = await post("/api/shares/withdraw", { ...what, to });
    done(known ? `Withdrawn, but other shares let ${to} know of ${count(known, "item")}.` : "Withdrawn.", () =>
      put("/api/shares", { ...what, to, content, metadata }),
    );
  };
  const front = kind === "document" ? cover(target) : cover(null, kind === "folder" ? "folder" : "album");
  return row(
    front,
    `${title}, with ${to}`,
    [rightsInWords({ content, metadata })],
    button("Withdraw", withdraw, { "aria-label": `Withdraw ${title} from ${to}` }),
  );
}

const endLink = (id) =>
  ask("End this link?", h("p", "It stops working at once, and cannot be brought back."), "End the link", () =>
    remove(`/api/links/${id}`).then(() => done("The link has ended.")),
  );
