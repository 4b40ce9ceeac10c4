// Sources and their state, indexing, files that failed, and what was forgotten.

import { absent, address, get, patch, post, remove } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { on } from "../core/events.js";
import { capital, count, joined, moment, number } from "../core/format.js";
import { icon } from "../core/icons.js";
import { searchAddress } from "../core/query.js";
import { refresh } from "../core/router.js";
import { progressBar, progressInWords, watchActivity } from "../ui/activity.js";
import { button, field, heading, iconButton, panel, row, rows } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { notice } from "../ui/states.js";
import { done } from "../ui/toasts.js";

const ANALYSES = { mpeg7: "Colours and edges", embedding: "What photos show", fingerprint: "Duplicates" };
const KINDS = { photo: "photo", video: "video", audio: "track", text: "text" };

export default async function library(parameters, signal) {
  const [status, sources, forgotten, activity] = await Promise.all(
    ["status", "sources", "forgotten", "indexing"].map((name) => get(`/api/${name}`, {}, signal).catch(absent)),
  );
  on("indexed", ({ finished }) => finished && refresh(), signal);
  const kinds = Object.entries(status.kinds).map(([kind, total]) => count(total, KINDS[kind] ?? kind));
  return {
    title: "Library",
    content: h(
      "div.page",
      heading("Library", joined(kinds) || "Empty so far"),
      status.offline > 0 && notice([h("a", { href: searchAddress("is:offline") }, count(status.offline, "item")), " off line. Connect their disks, then scan."], "offline"),
      !status.model && notice("The model is missing, so words match only names and tags. Run ‘humlens model’ to fetch it."),
      sourcesPanel(sources, Boolean(activity)),
      panel("Indexing", activity && activityLine(activity, signal), coverage(status.analysis)),
      status.failures.length > 0 && failuresPanel(status.failures, Boolean(activity)),
      forgotten.length > 0 && forgottenPanel(forgotten),
    ),
  };
}

const scan = (retry) => post(address("/api/indexing", { retry })).then(watchActivity);

function activityLine(first, signal) {
  const [words, notes] = [h("div.words"), h("div")];
  let now;
  const action = button("", () => (now.stage ? patch("/api/indexing", { paused: !now.paused }).then(watchActivity) : scan()), { "data-key": "scan" });
  const show = (next) => {
    now = next;
    const state = now.stage ? joined(now.paused && "Paused", now.stage) : "Up to date";
    fill(words, h("strong", state), now.stage && [h("span.muted", progressInWords(now)), progressBar(now)]);
    fill(action, now.stage ? (now.paused ? "Resume" : "Pause") : "Scan now");
    fill(notes, now.notes?.map((note) => notice(note)));
  };
  show(first);
  on("activity", show, signal);
  return [h("div.row", words, action), notes];
}

function coverage(analysis) {
  const lines = Object.entries(analysis).filter(([, { total }]) => total).map(([name, { done: value, total }]) => {
    const label = ANALYSES[name] ?? capital(name);
    return h("li", h("span", label), h("progress", { value, max: total, "aria-label": label }), h("span.muted", `${number(value)} of ${number(total)}`));
  });
  return lines.length > 0 && h("ul.coverage", lines);
}

function sourcesPanel(sources, mayAdd) {
  const items = sources.map(({ name, path, reachable, files, scanned }) =>
    row(
      icon(reachable ? "disk" : "offline"),
      h("a", { href: address("/folders", { path: name }) }, name),
      [path, joined(reachable ? "On line" : "Off line: connect it, then scan", count(files, "file"), scanned && `scanned ${moment(scanned)}`)],
      iconButton("trash", `Remove ${name}`, () => removeSource(name)),
    ),
  );
  const none = mayAdd ? "Add the folder that holds your photos or music." : "Upload something, or ask an administrator to add a folder for you.";
  return panel("Sources", items.length ? rows("Sources", items) : h("p.muted", none), mayAdd && button("Add a folder", addSource, { symbol: "plus", primary: !items.length }));
}

function addSource() {
  const inputs = [
    field("Folder or URL", h("input", { name: "path", required: true, placeholder: "~/Pictures" }), "As the machine that runs Humlens sees it. Its files are only read."),
    field("Names to skip", h("input", { name: "exclude", placeholder: "*.tmp, Screenshots" }), "Optional patterns, with commas between them."),
  ];
  ask("Add a folder", inputs, "Add", async ({ path, exclude }) => {
    await post("/api/sources", { path: path.trim(), exclude: exclude.trim() ? exclude.split(",").map((pattern) => pattern.trim()) : null });
    done("Added. Indexing has begun.");
    watchActivity();
  });
}

function removeSource(name) {
  ask(`Remove ${name}?`, h("p", "No file is touched. If you add it again, its tags and albums return."), "Remove", async () => {
    await remove("/api/sources", { name });
    done(`Removed ${name}.`);
  });
}

const failuresPanel = (failures, mayRetry) =>
  panel(
    `${count(failures.length, "file")} could not be read`,
    rows("Failed files", failures.map(({ path, reason }) => row(icon("warning"), path, [capital(reason)]))),
    h("p.muted", "Each is tried again when it changes."),
    mayRetry && button("Try again now", () => scan(true), { symbol: "refresh" }),
  );

function forgottenPanel(forgotten) {
  const back = (id) => remove(`/api/forgotten/${id}`).then(() => done("Brought back."));
  const items = forgotten.map(({ id, path, forgotten: when }) => row(null, path, [moment(when)], button("Bring back", () => back(id))));
  return panel("Forgotten", rows("Forgotten", items));
}
