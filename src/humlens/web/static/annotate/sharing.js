// Sharing with the household, hiding from it, and guest links.
// `what` is `{documents}`, `{folder}`, `{collection}` or `{query}`, as the routes take it.

import { get, post, put } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { emit } from "../core/events.js";
import { count } from "../core/format.js";
import { visitor } from "../core/session.js";
import { button, field, select } from "../ui/controls.js";
import { ask, showSecret } from "../ui/dialog.js";
import { done } from "../ui/journal.js";
import { passwordField } from "../ui/password.js";

const EVERYONE = "*";
const STACKS_AT_ONCE = 25;
const CONTENT = { view: "May see and hear it", hide: "May not see or hear it" };
const METADATA = {
  see: "May read the details",
  add: "May add tags and comments",
  change: "May change all details",
  hide: "May not read the details",
};
const DAYS = { 1: "A day", 7: "A week", 30: "A month", 365: "A year" };
const inWords = new Intl.ListFormat("en");

export const rightsInWords = ({ content, metadata, open }) =>
  [CONTENT[content], METADATA[metadata], open && "May add their own"].filter((words) => words).join(" · ");

export const holderInWords = (to) => (to === EVERYONE ? "everyone" : to);

/** A share that takes away and gives nothing. */
export const isHide = ({ content, metadata }) => [content, metadata].every((level) => !level || level === "hide");

const tick = (label, name) => h("label.inline", h("input", { type: "checkbox", name }), label);

/** The shares that stand on just this one document, folder or collection. */
async function sharesOn({ documents, folder, collection }) {
  if (documents?.length > 1) return [];
  const shares = await get("/api/shares", { document: documents?.[0] });
  const wanted = { document: documents?.[0], folder, collection };
  return shares.filter(({ kind, target, name }) => [target, name].includes(wanted[kind]));
}

export async function askShare(what) {
  const [users, groups, me, standing, audience] = await Promise.all([
    get("/api/users"),
    get("/api/groups"),
    visitor,
    sharesOn(what),
    what.documents?.length === 1 ? get(`/api/documents/${what.documents[0]}/audience`) : {},
  ]);
  const holders = Object.fromEntries([
    ...users.filter(({ name }) => name !== me.name).map(({ name }) => [name, name]),
    ...groups.map(({ name }) => [name, `${name} (group)`]),
  ]);
  if (!Object.keys(holders).length) return askLink(what);
  const to = select(holders, null, { name: "to", onchange: () => showPresent() });
  const metadata = select(METADATA, "see", { name: "metadata" });
  const content = select(CONTENT, "view", {
    name: "content",
    onchange: () => content.value === "hide" && (metadata.value = "hide"),
  });
  const open = what.collection && tick("They may add their own photos to it", "open");
  const present = h("p.muted", { role: "status" });
  function showPresent() {
    const share = standing.find((one) => one.to === to.value);
    const rights = audience[to.value] ?? share;
    fill(present, rights && `Now: ${rightsInWords(rights)}.`);
    [content.value, metadata.value] = [rights?.content ?? "view", rights?.metadata ?? "see"];
    if (open) open.control.checked = Boolean(share?.open);
  }
  showPresent();
  const inputs = [
    field("With", to),
    present,
    field("Picture and sound", content),
    field("Tags, dates and places", metadata),
    open,
    h(
      "div.actions",
      button("Make a guest link instead", () => (box.close(), askLink(what)), { symbol: "link" }),
    ),
  ];
  const box = ask("Share", inputs, "Share", async (values) => {
    const { documents, known } = await put("/api/shares", { ...what, ...values, open: open?.control.checked });
    const stillHidden = known < documents && !isHide(values) ? " The rest is hidden from them." : "";
    const words = `${values.to} now knows of ${known} of ${count(documents, "item")}.${stillHidden}`;
    done(words, null, button("All shares", "/sharing"));
  });
}

/** Some documents and all in their stacks. Hiding only the top would bring the next, near copy into view. */
async function withStacks(ids) {
  const all = new Set(ids);
  for (let start = 0; start < ids.length; start += STACKS_AT_ONCE) {
    const terms = ids.slice(start, start + STACKS_AT_ONCE).map((id) => `stack:${id}`);
    const members = await get("/api/search", { q: terms.join(" or "), limit: 0 });
    for (const { id } of members) all.add(id);
  }
  return [...all];
}

/** Hide from all users and guests in one step. Undoing it leaves alone what was hidden before. */
export async function hide(chosen, { stacks = true } = {}) {
  const what = stacks && chosen.documents ? { documents: await withStacks(chosen.documents) } : chosen;
  const earlier = (await get("/api/shares")).filter(({ to }) => to === EVERYONE);
  const wasHidden = (target) => earlier.some((share) => [share.target, share.name].includes(target));
  const { documents, known } = await put("/api/shares", { ...what, to: EVERYONE, content: "hide" });
  const fresh = what.documents?.filter((id) => !wasHidden(id));
  const isNew = fresh ? fresh.length > 0 : !what.query && !wasHidden(what.folder ?? what.collection);
  const undo = () => post("/api/shares/withdraw", { ...(fresh ? { documents: fresh } : what), to: EVERYONE });
  const rest = known ? ` Nearer shares still show ${count(known, "item")}.` : "";
  done(`Hid ${count(documents - known, "item")} from everyone.${rest}`, isNew ? undo : null);
}

/** Take a share or a hide back. If that would show something to anyone, ask first. */
export async function withdraw(what, { to, content, metadata, open }) {
  const proceed = async () => {
    const { known } = await post("/api/shares/withdraw", { ...what, to });
    const stays = known && !isHide({ content, metadata });
    done(stays ? `Withdrawn, but other shares let ${to} know of ${count(known, "item")}.` : "Withdrawn.", () =>
      put("/api/shares", { ...what, to, content, metadata, open: open || null }),
    );
  };
  const { exposed } = await post("/api/shares/withdraw", { ...what, to, dry_run: true });
  if (!exposed.length) return proceed();
  ask("Stop hiding this?", h("p", `It will then be seen by ${inWords.format(exposed)}.`), "Stop hiding", proceed);
}

export function askLink(what) {
  const leftOut = what.documents ? "" : " What you hide from anyone is left out.";
  const inputs = [
    h("p.muted", `Whoever has the link sees and hears these, without signing in.${leftOut}`),
    field("Title", h("input", { name: "name", value: what.collection, placeholder: "Optional" })),
    field("It works for", select(DAYS, "7", { name: "days" })),
    passwordField("Password", { required: false, placeholder: "Optional" }),
    tick("Give the original files, with their positions and dates", "originals"),
  ];
  ask("Make a guest link", inputs, "Make the link", async ({ password, originals, ...values }) => {
    const options = { password: password || null, originals: Boolean(originals) };
    const { url, local } = await post("/api/links", { ...what, ...values, ...options });
    const link = (await get("/api/links")).at(-1);
    emit("changed");
    const warning =
      "This address works only on this computer. For others, start ‘humlens serve’ with --public-url and make the link again. ";
    showSecret("Guest link", url, [
      local && h("strong.problem", warning),
      `It covers ${linkInWords(link)}. Copy it now: it is shown only this once. You can end it under Sharing.`,
    ]);
  });
}

export function linkInWords({ kind, covers, documents, left_out: leftOut, originals, password }) {
  const subject = { folder: `the folder ${covers}`, collection: `the album ${covers}`, query: `the search ${covers}` };
  const parts = [
    documents ? count(documents, "item") : "nothing at present",
    leftOut && `${leftOut} hidden left out`,
    originals && "as originals",
    password && "behind a password",
  ];
  return `${subject[kind] ?? covers}: ${parts.filter((part) => part).join(", ")}`;
}

export const shareEntries = (what, options) => [
  ["share", "Share", () => askShare(what)],
  ["link", "Make a guest link", () => askLink(what)],
  ["shield", "Hide from everyone", () => hide(what, options)],
];
