// One item of a guest link over the whole window. The address ends in its id, so Back closes it.

import { request } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { Source } from "../music/source.js";
import { iconButton } from "../ui/controls.js";
import { empty } from "../ui/states.js";
import { zoomable } from "../viewer/zoom.js";
import { addressOf } from "./link.js";

const TEXT_BYTES = 1_000_000;

/** Returns what opens an item by its index. `closed` is called with the index of the one that was shown last. */
export function viewer(documents, closed) {
  const [title, place, download] = [h("strong"), h("span.muted"), iconButton("download", "Download", "#")];
  const previous = iconButton("left", "Previous", () => step(-1));
  const next = iconButton("right", "Next", () => step(1));
  const holder = h("div.holder");
  const bar = h(
    "div.bar",
    iconButton("close", "Close", () => box.close()),
    h("div.words", title, place),
    download,
    previous,
    next,
  );
  const box = document.body.appendChild(h("dialog.guest-viewer", { "aria-label": "Viewer" }, bar, holder));
  let [index, leaving] = [-1, null];

  // These do not wait for `hashchange`, which comes late, so that a key pressed right afterwards counts.
  function open(wanted) {
    history.pushState(null, "", `#${documents[wanted].id}`);
    follow();
  }

  function step(by) {
    if (!documents[index + by]) return;
    history.replaceState(null, "", `#${documents[index + by].id}`);
    follow();
  }

  function follow() {
    const wanted = documents.findIndex(({ id }) => `#${id}` === location.hash);
    leaving?.abort();
    if (wanted < 0) return box.close();
    [index, leaving] = [wanted, new AbortController()];
    const hit = documents[index];
    fill(title, hit.name);
    fill(place, `${index + 1} of ${documents.length}`);
    Object.assign(download, { href: addressOf(hit.id, "content"), download: "" });
    [previous.ariaDisabled, next.ariaDisabled] = [index === 0, index === documents.length - 1];
    if (!box.open) box.showModal();
    const stage = { photo: photoStage, text: textStage }[hit.kind] ?? playerStage;
    fill(holder, stage(hit, leaving.signal, step));
  }

  box.addEventListener("close", () => {
    if (box.open) return; // another item has been opened since
    leaving.abort();
    history.replaceState(null, "", location.pathname);
    closed(index);
  });
  box.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by && !event.defaultPrevented && !event.target.matches("audio, video, input")) step(by);
  });
  addEventListener("hashchange", follow);
  follow();
  return open;
}

/** The server's own reason, if it has one, says more than a player's error. */
async function explain(stage, hit, part, signal) {
  const reason = await request("GET", addressOf(hit.id, part), undefined, { signal }).then(
    (response) => (response.body.cancel(), "Download it, and open it in another program."),
    (error) => error.message,
  );
  fill(stage, Object.assign(empty("warning", "This cannot be shown", reason), { role: "alert" }));
}

function photoStage(hit, signal, swiped) {
  const picture = h("img", { src: addressOf(hit.id, "thumbnail"), alt: hit.name, draggable: "false" });
  const frame = h("div.frame", picture);
  const stage = h("div.stage.picture", frame);
  zoomable(stage, frame, { width: hit.width ?? 4000, height: hit.height ?? 3000 }, signal, { swiped, zoomed() {} });
  const sharp = h("img", { src: addressOf(hit.id, "preview"), alt: hit.name, draggable: "false" });
  signal.addEventListener("abort", () => sharp.complete || sharp.removeAttribute("src"));
  sharp.decode().then(
    () => picture.replaceWith(sharp),
    () => signal.aborted || explain(stage, hit, "preview", signal),
  );
  return stage;
}

function playerStage(hit, signal, step) {
  const isVideo = hit.kind === "video";
  const poster = isVideo && hit.thumbnail && addressOf(hit.id, "thumbnail");
  const element = h(isVideo ? "video" : "audio", { controls: true, playsinline: true, poster });
  // A converted stream cannot seek by itself.
  const position = h("input", {
    type: "range",
    max: hit.duration,
    step: "any",
    hidden: true,
    "aria-label": "Position",
  });
  const stage = h("div.stage", !isVideo && icon("music"), element, position);
  const source = new Source(element, () => signal.aborted || explain(stage, hit, "stream", signal), addressOf);
  element.addEventListener("loadstart", () => (position.hidden = !(source.converted && hit.duration)));
  element.addEventListener("timeupdate", () => position.matches(":active") || (position.value = source.time));
  element.addEventListener("ended", () => isVideo || step(1));
  position.addEventListener("change", () => (source.time = Number(position.value)));
  source.load(hit);
  signal.addEventListener("abort", () => source.stop());
  return stage;
}

function textStage(hit, signal) {
  const page = h("pre", { tabindex: 0, role: "document", "aria-label": hit.name });
  request("GET", addressOf(hit.id, "content"), undefined, { signal, headers: { Range: `bytes=0-${TEXT_BYTES}` } })
    .then(
      (response) => response.text(),
      (error) => error.message,
    )
    .then((text) => fill(page, text));
  return h("div.stage", page);
}
