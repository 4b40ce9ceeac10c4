// Sending files into the visitor's own source. They go one at a time, and go on while one browses.

import { address, get } from "../core/api.js";
import { debounced, fill, h } from "../core/dom.js";
import { emit } from "../core/events.js";
import { bytes, capital, count, joined } from "../core/format.js";
import { icon } from "../core/icons.js";
import { watchActivity } from "../ui/activity.js";
import { button, cover, field, heading, row, rows, select } from "../ui/controls.js";
import { notice } from "../ui/states.js";
import { toast } from "../ui/toasts.js";

const list = rows("Uploads", []);
const summary = h("p.muted", { role: "status" });
const KINDS = { photo: "photos", video: "videos", audio: "recordings", text: "texts" };
const retries = new Set();
const retryAll = h(
  "div.actions",
  { hidden: true },
  button("Try all again", () => [...retries].forEach((retry) => retry()), { symbol: "refresh" }),
);
const waiting = [];
const tally = { uploaded: 0, "already there": 0, failed: 0 };
let chosenPlace; // gives the source and folder that the page now names

addEventListener("beforeunload", (event) => waiting.length && event.preventDefault());

export default async function upload(parameters, signal) {
  const sources = await get("/api/sources", {}, signal);
  const choices = Object.fromEntries(sources.filter(({ reachable }) => reachable).map(({ name }) => [name, name]));
  const source = select({ "": "A private one", ...choices }, "", { onchange: () => explain() });
  const folder = h("input", { placeholder: "Uploads", oninput: debounced(() => explain(), 200) });
  const destination = h("div", { role: "group", "aria-label": "Where they go", "aria-live": "polite" });
  chosenPlace = () => ({ source: source.value, folder: folder.value.trim() });
  let asked = 0;
  async function explain() {
    const turn = ++asked;
    const found = await get("/api/destinations", chosenPlace());
    if (turn === asked)
      fill(
        destination,
        found.map((one) => destinationNotice(one, found.length > 1)),
      );
  }
  await explain();
  const add = (files) => [...files].forEach(enqueue);
  const chooser = h("input", {
    type: "file",
    multiple: true,
    hidden: true,
    onchange: () => (add(chooser.files), (chooser.value = "")),
  });
  // Anywhere else, a dropped file is searched by.
  const dropping = { signal, capture: true };
  addEventListener("dragover", (event) => event.preventDefault(), dropping);
  addEventListener("drop", (event) => (event.preventDefault(), add(event.dataTransfer.files)), dropping);
  const zone = h(
    "div.state.dropzone",
    icon("upload"),
    h("h2", "Drop photos, videos or music here"),
    h("p", "Nothing is overwritten, and a file that you have already is not stored twice."),
    button("Choose files", () => chooser.click(), { primary: true }),
    chooser,
  );
  return {
    title: "Upload",
    content: h(
      "div.page.stack",
      heading("Upload"),
      zone,
      sources.length > 0 && h("div.pair", field("Into the source", source), field("In the folder", folder)),
      destination,
      summary,
      retryAll,
      list,
    ),
  };
}

function destinationNotice({ kinds, path, seen_by: seers }, several) {
  const list = new Intl.ListFormat("en");
  const what = several ? capital(list.format(kinds.map((kind) => KINDS[kind] ?? kind))) : "Files";
  const who = seers.length ? `They will be seen by ${list.format(seers)}.` : "Only you will see them.";
  return notice(`${what} go to ${path}. ${who}`, seers.length ? "people" : "shield");
}

function enqueue(file) {
  const bar = h("progress", { value: 0, "aria-label": file.name });
  const item = list.appendChild(row(cover(), file.name, [bytes(file.size), bar]));
  if (waiting.push({ file, where: chosenPlace(), item, bar }) === 1) work();
  report();
}

async function work() {
  for (; waiting.length; waiting.shift(), report()) {
    const { file, where, item, bar } = waiting[0];
    const { ok, id, new: fresh, detail } = await send(file, where, bar);
    const outcome = ok ? (fresh ? "uploaded" : "already there") : "failed";
    const retry = () => (retries.delete(retry), result.remove(), tally.failed--, enqueue(file));
    const result = ok
      ? row(cover(id, "music"), h("a", { href: `/documents/${id}` }, file.name), [joined(bytes(file.size), outcome)])
      : row(cover(null, "warning"), file.name, [h("span.problem", detail)], button("Try again", retry));
    if (!ok) retries.add(retry);
    tally[outcome]++;
    item.replaceWith(result);
  }
  watchActivity();
  if (list.isConnected) return;
  toast(summary.textContent, button("Show", "/upload"));
  emit("changed");
}

function report() {
  retryAll.hidden = retries.size < 2;
  fill(
    summary,
    joined(
      waiting.length && `${count(waiting.length, "file")} to go`,
      Object.entries(tally).map(([outcome, total]) => total && `${total} ${outcome}`),
    ),
  );
}

/** Only XMLHttpRequest tells how much of a body has been sent. */
function send(file, where, bar) {
  return new Promise((resolve) => {
    const sending = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    sending.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / (total || 1));
    sending.onloadend = () =>
      resolve({
        ok: sending.status === 200,
        detail: "It did not arrive. Check the connection, and that it is a file.",
        ...sending.response,
      });
    sending.open("POST", address("/api/uploads", { name: file.name, modified: file.lastModified, ...where }));
    sending.send(file);
  });
}
