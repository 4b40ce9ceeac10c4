// Watching what indexing does, for the header and the library's view.

import { get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { emit, on } from "../core/events.js";
import { joined, number, roughly } from "../core/format.js";
import { visitor } from "../core/session.js";

const BUSY_SECONDS = 1;
const RESTING_SECONDS = 5;

let timer;
let last = {};

/** Ask now, and again until the page closes. */
export async function watchActivity() {
  await visitor;
  const now = (!document.hidden && (await get("/api/indexing").catch(() => null))) || last;
  emit("activity", now);
  if (last.stage && (now.stage !== last.stage || now.done !== last.done)) emit("indexed", { finished: !now.stage });
  last = now;
  clearTimeout(timer);
  timer = setTimeout(watchActivity, 1000 * (now.stage ? BUSY_SECONDS : RESTING_SECONDS));
}

export const progressInWords = ({ done, total, seconds_left: left, paused }) =>
  joined(
    total ? `${number(done)} of ${number(total)}` : done && number(done),
    !paused && left != null && `${roughly(left)} left`,
  );

export const progressBar = ({ done, total, paused }) =>
  h("progress", { max: total, value: total ? done : paused ? 0 : null, "aria-label": "Indexing" });

export function activityLink() {
  const link = h("a.activity", { href: "/library", hidden: true });
  on("activity", (now) => {
    link.hidden = !now.stage;
    link.title = progressInWords(now);
    fill(link, h("span", now.paused ? "Indexing is paused" : now.stage), progressBar(now));
  });
  watchActivity();
  return link;
}
