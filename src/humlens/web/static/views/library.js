// Sources and their state, indexing, files that failed, and what was forgotten.

import { address, get, patch, post, remove } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { on } from "../core/events.js";
import { bytes, capital, count, joined, listed, moment, number } from "../core/format.js";
import { icon } from "../core/icons.js";
import { searchAddress } from "../core/query.js";
import { refresh } from "../core/router.js";
import { visitor } from "../core/session.js";
import { progressBar, progressInWords, watchActivity } from "../ui/activity.js";
import { button, field, heading, iconButton, panel, row, rows, select } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { done, recorded } from "../ui/journal.js";
import { notice } from "../ui/states.js";

const ANALYSES = {
  mpeg7: "Colours and edges",
  concepts: "Suggestions",
  parts: "Parts of photos",
  scene: "Scenes",
  words: "Texts",
  embedding: "What photos show",
  fingerprint: "Duplicates",
};
const LOGIN = {
  name: "User name, or S3 access key",
  password: "Password, or S3 secret",
  identity: "SFTP: the path of a private key",
  host_key: "SFTP: the server's fingerprint",
  endpoint: "S3: a server other than Amazon's",
};
const LOOK_MILLISECONDS = 3000;
const KINDS = { photo: "photo", video: "video", audio: "track", text: "text" };

export default async function library(parameters, signal) {
  const [status, sources, forgotten, activity, kept, { administrator }] = await Promise.all(
    ["status", "sources", "forgotten", "indexing", "kept", "session"].map((name) => get(`/api/${name}`, {}, signal)),
  );
  on("indexed", ({ finished }) => finished && refresh(), signal);
  const [removed, everyones, me] = await Promise.all([
    get("/api/sources", { removed: true }, signal),
    administrator ? get("/api/sources", { everyone: true }, signal) : [],
    visitor,
  ]);
  const others = everyones.filter(({ owner }) => owner !== me.name);
  awaitDisks(sources, signal);
  const kinds = Object.entries(status.kinds).map(([kind, total]) => count(total, KINDS[kind] ?? kind));
  return {
    title: "Library",
    content: h(
      "div.page",
      heading("Library", joined(kinds) || "Empty so far"),
      status.offline > 0 &&
        notice(
          [
            h("a", { href: searchAddress("is:offline") }, count(status.offline, "item")),
            " off line. Connect their disks, then scan.",
          ],
          "offline",
        ),
      !status.model &&
        notice("The model is missing, so words match only names and tags. Run ‘humlens model’ to fetch it."),
      sourcesPanel(sources, removed, administrator),
      others.length > 0 && panel("Other users' sources", rows("Other users' sources", others.map(othersRow))),
      panel("Indexing", activityLine(activity, administrator, signal), coverage(status.analysis)),
      status.failures.length > 0 && failuresPanel(status.failures),
      kept.copies > 0 &&
        panel(
          "Always on line",
          h(
            "p",
            h("a", { href: searchAddress("is:kept") }, count(kept.copies, "item")),
            `, in ${bytes(kept.size)} of ${bytes(kept.limit)}.`,
          ),
        ),
      forgotten.length > 0 && forgottenPanel(forgotten),
    ),
  };
}

const scan = (retry) => post(address("/api/indexing", { retry })).then(watchActivity);

function activityLine(first, mayPause, signal) {
  const [words, notes] = [h("div.words"), h("div")];
  let now;
  const action = button(
    "",
    () => (now.stage ? patch("/api/indexing", { paused: !now.paused }).then(watchActivity) : scan()),
    { "data-key": "scan" },
  );
  const show = (next) => {
    now = next;
    const state = now.stage ? joined(now.paused && "Paused", now.stage) : "Up to date";
    fill(words, h("strong", state), now.stage && [h("span.muted", progressInWords(now)), progressBar(now)]);
    fill(action, now.stage ? (now.paused ? "Resume" : "Pause") : "Scan now");
    action.hidden = now.stage && !mayPause;
    fill(
      notes,
      now.notes?.map((note) => notice(note)),
    );
  };
  show(first);
  on("activity", show, signal);
  return [h("div.row", words, action), notes];
}

function coverage(analysis) {
  const lines = Object.entries(analysis)
    .filter(([, { total }]) => total)
    .map(([name, { done: value, total }]) => {
      const label = ANALYSES[name] ?? capital(name);
      return h(
        "li",
        h("span", label),
        h("progress", { value, max: total, "aria-label": label }),
        h("span.muted", `${number(value)} of ${number(total)}`),
      );
    });
  return lines.length > 0 && h("ul.coverage", lines);
}

/** While a source is away, look every few seconds whether it is back. */
function awaitDisks(sources, signal) {
  const away = (some) => some.filter(({ reachable }) => !reachable).length;
  const look = async () => {
    const now = await get("/api/sources", {}, signal).catch(() => sources);
    if (signal.aborted) return;
    if (away(now) >= away(sources)) return setTimeout(look, LOOK_MILLISECONDS);
    await scan();
    refresh();
  };
  if (away(sources)) setTimeout(look, LOOK_MILLISECONDS);
}

const aboutSource = ({ path, reachable, files, scanned, problem, excludes }) => [
  path,
  joined(
    reachable ? "On line" : `Off line: it ${problem ?? "cannot be reached"}`,
    count(files, "file"),
    scanned && `scanned ${moment(scanned)}`,
  ),
  excludes.length > 0 && `Skips ${excludes.join(", ")}`,
];

const othersRow = (source) =>
  row(icon(source.reachable ? "disk" : "offline"), `${source.name}, of ${source.owner}`, aboutSource(source));

function removedRow({ name, path }) {
  const again = async () => {
    await post("/api/sources", { path });
    done(`Added ${name} again.`);
    watchActivity();
  };
  const isServer = path.includes("://"); // its login has to be given anew
  return row(
    icon("minus"),
    name,
    [path, "Removed. Its tags, shares and hides are kept."],
    !isServer && button("Add again", again, { "aria-label": `Add ${name} again` }),
  );
}

function sourcesPanel(sources, removed, mayAdd) {
  const items = sources.map((source) =>
    row(
      icon(source.reachable ? "disk" : "offline"),
      h("a", { href: address("/folders", { path: source.name }) }, source.name),
      aboutSource(source),
      (mayAdd || !source.path.includes("://")) &&
        iconButton("trash", `Remove ${source.name}`, () => removeSource(source.name)),
    ),
  );
  const none = mayAdd
    ? "Add the folder that holds your photos or music."
    : "Upload something, or ask an administrator to add a folder for you.";
  return panel(
    "Sources",
    items.length ? rows("Sources", items) : h("p.muted", none),
    removed.length > 0 && rows("Removed folders", removed.map(removedRow)),
    mayAdd && button("Add a folder", addSource, { symbol: "plus", primary: !items.length }),
  );
}

async function addSource() {
  const [users, me] = await Promise.all([get("/api/users"), visitor]);
  const inputs = [
    field(
      "Folder or URL",
      h("input", { name: "path", required: true, placeholder: "~/Pictures" }),
      "As the machine that runs Humlens sees it. Its files are only read.",
    ),
    field(
      "Names to skip",
      h("input", { name: "exclude", placeholder: "*.tmp, Screenshots" }),
      "Optional patterns, with commas between them.",
    ),
    users.length > 1 &&
      field(
        "It belongs to",
        select(Object.fromEntries(users.map(({ name }) => [name, name])), me.name, { name: "user" }),
      ),
    h(
      "details",
      h("summary", "Login, for an SFTP, WebDAV or S3 URL"),
      h(
        "div.stack",
        Object.entries(LOGIN).map(([name, label]) =>
          field(label, h("input", { name, type: name === "password" && "password", autocomplete: "off" })),
        ),
      ),
    ),
  ];
  ask("Add a folder", inputs, "Add", async ({ path, exclude, user, ...typed }) => {
    const login = Object.entries(typed).filter(([, value]) => value);
    await post("/api/sources", {
      path: path.trim(),
      user,
      exclude: exclude ? listed(exclude) : null,
      login: login.length ? Object.fromEntries(login) : null,
    });
    done("Added. Indexing has begun.");
    watchActivity();
  });
}

function removeSource(name) {
  ask(
    `Remove ${name}?`,
    h("p", "No file is touched. If you add it again, its tags, albums, shares and hides return."),
    "Remove",
    async () => {
      await remove("/api/sources", { name });
      done(`Removed ${name}.`);
    },
  );
}

const failuresPanel = (failures) =>
  panel(
    `${count(failures.length, "file")} could not be read`,
    rows(
      "Failed files",
      failures.map(({ path, reason }) => row(icon("warning"), path, [capital(reason)])),
    ),
    h("p.muted", "Each is tried again when it changes."),
    button("Try again now", () => scan(true), { symbol: "refresh" }),
  );

function forgottenPanel(forgotten) {
  const back = (id) => remove(`/api/forgotten/${id}`).then(recorded("Brought back."));
  const items = forgotten.map(({ id, path, forgotten: when }) =>
    row(
      null,
      path,
      [moment(when)],
      button("Bring back", () => back(id)),
    ),
  );
  return panel("Forgotten", rows("Forgotten", items));
}
