// The address decides what is shown. A document opens over the view it was chosen in, which stays as it was.
//
// A view is `async (parameters, signal) => ({title, content})`. The last one stays until the next is ready,
// and its signal aborts when it leaves. `history.state` keeps the scroll position and the view behind a document.

import { failure } from "../ui/states.js";
import { get } from "./api.js";
import { debounced, fill, h } from "./dom.js";
import { emit, on } from "./events.js";

export const main = h("main", { id: "main", tabindex: -1 });
export const overlay = h("div.overlay", { hidden: true });

let views;
let loadViewer;
let shown = null; // the view in `main`: {url, title, life, stale}
let pending = null;
let viewing = null;

const here = () => location.pathname + location.search;
const isDocument = (url) => url.startsWith("/documents/");

export const remember = (values) => history.replaceState({ ...history.state, ...values }, "");

/** Note how far the view is scrolled. A grid adds its `anchor`, since its pixels mean nothing after a reload. */
function keepPlace() {
  const place = { scroll: scrollY, anchor: null };
  emit("placing", place);
  if (!viewing && !pending) remember(place);
  return place;
}

/**
 * `inPlace` keeps the scroll position, as when hits are reranked. The other options go into the history's state,
 * such as a document's `index` among the hits.
 */
export function navigate(url, { replace = url === here(), inPlace = false, ...state } = {}) {
  const place = keepPlace();
  if (isDocument(url)) state.behind = shown?.url;
  else if (shown) shown.stale = true;
  history[replace ? "replaceState" : "pushState"]({ ...(inPlace && place), ...state }, "", url);
  return show();
}

/** The present address with some parameters changed. */
export function changed(values) {
  const parameters = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(values)) {
    parameters.delete(name);
    for (const one of [value].flat()) if (one) parameters.append(name, one);
  }
  return parameters.size ? `${location.pathname}?${parameters}` : location.pathname;
}

/** Give the view on the page another address, for what it has come to show by itself. */
export function readdress(url) {
  if (here() !== shown?.url) return; // the visitor has gone on meanwhile
  history.replaceState({ ...history.state, anchor: null }, "", (shown.url = url));
}

/** Show the view again with fresh data: now, or when the document over it closes. */
export function refresh() {
  if (shown) shown.stale = true;
  if (viewing) return;
  keepPlace();
  return show();
}

/** `table` gives what loads the view of each address, and `viewer` loads the one that opens over them. */
export function start(table, viewer) {
  loadViewer = viewer;
  views = table;
  history.scrollRestoration = "manual";
  addEventListener("popstate", show);
  addEventListener("scroll", debounced(keepPlace, 350));
  addEventListener("click", follow);
  on("changed", refresh);
  return show();
}

function follow(event) {
  const link = event.target.closest("a[href]");
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const url = new URL(link.getAttribute("href"), location.href);
  if (url.origin !== location.origin || !(views[url.pathname] || isDocument(url.pathname))) return;
  event.preventDefault();
  navigate(url.pathname + url.search, { index: link.dataset.index && Number(link.dataset.index) });
}

async function show() {
  pending?.abort();
  const life = (pending = new AbortController());
  const url = here();
  const wanted = isDocument(url) ? history.state?.behind : url;
  emit("navigated", new URL(wanted ?? url, location.origin));
  document.body.classList.add("loading");
  let next = null;
  if (wanted && (wanted !== shown?.url || (shown.stale && !isDocument(url)))) next = await prepared(wanted, life);
  const viewer = isDocument(url) && (await loaded(loadViewer));
  if (life.signal.aborted) return;
  pending = null;
  document.body.classList.remove("loading");
  if (!viewer) cover(null);
  if (next) install(next);
  if (viewer) cover(viewer.open);
  else document.title = `${shown.title} · Humlens`;
}

/** A browser never asks twice for a module that failed to come, so the page is loaded afresh once it can be. */
async function loaded(load) {
  try {
    return await load();
  } catch (error) {
    await get("/api/session").catch((lost) => {
      on("connection", (reached) => reached && location.reload());
      throw lost;
    });
    throw error;
  }
}

async function prepared(url, life) {
  const { pathname, searchParams } = new URL(url, location.origin);
  try {
    const view = (await loaded(views[pathname])).default;
    return { url, life, ...(await view(searchParams, life.signal)) };
  } catch (error) {
    if (error.name !== "AbortError" && error.status === undefined) reportError(error);
    return { url, life, title: "Problem", content: failure(error, refresh) };
  }
}

function install(next) {
  const focused = main.contains(document.activeElement) && document.activeElement;
  const moved = shown && new URL(shown.url, location.origin).pathname !== location.pathname;
  shown?.life.abort();
  shown = next;
  fill(main, next.content);
  emit("installed");
  if (history.state?.anchor == null) scrollTo(0, history.state?.scroll ?? 0);
  if (focused || (moved && !document.activeElement.matches("input"))) main.focus({ preventScroll: true });
  // Focus returns to the same control, or to the one with the same `data-key` once the grid has drawn it.
  const same = () =>
    focused.isConnected ? focused : main.querySelector(`[data-key="${CSS.escape(focused.dataset.key)}"]`);
  if (focused) setTimeout(() => document.activeElement === main && same()?.focus({ preventScroll: true }));
}

/** Open a document over the view, or with null, close it. */
function cover(open) {
  const last = viewing;
  viewing = open && new AbortController();
  overlay.hidden = !open;
  document.documentElement.classList.toggle("viewing", Boolean(open));
  last?.abort();
  if (open) open(overlay, decodeURIComponent(location.pathname.split("/")[2]), viewing.signal);
  else fill(overlay);
}
