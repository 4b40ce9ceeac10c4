// Photos on the map of the world. Once the map is moved, the area in view is the search beside it.

import { ApiError, address, get, put } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { emit } from "../core/events.js";
import { count, joined, number } from "../core/format.js";
import { narrowed, searchAddress } from "../core/query.js";
import { changed, navigate, readdress } from "../core/router.js";
import { visitor } from "../core/session.js";
import { Grid } from "../grid/grid.js";
import { Results } from "../grid/results.js";
import { Atlas, WORLD } from "../places/atlas.js";
import { daysOf } from "../places/memories.js";
import { MOST_ZOOM, areaIn } from "../places/projection.js";
import { button, cover, field, form, heading, iconButton } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { done } from "../ui/journal.js";
import { empty, failure } from "../ui/states.js";

const TITLE = "World map";
const EVERYWHERE = "-90,-180,90,180";
const AROUND_ALL = { margin: 48, closest: 12 };
const BEYOND_THE_EDGE = 128; // pixels, so that the clusters at the edge are whole

/** After a mistake in "Show only", that field stays, so that it can be put right. */
export default async function places(parameters, signal) {
  try {
    return await mapped(parameters, signal);
  } catch (error) {
    if (error.status !== 400) throw error;
    return { title: TITLE, content: [heading(TITLE, null, filterOf(parameters.get("q") ?? "")), failure(error)] };
  }
}

async function mapped(parameters, signal) {
  const trip = parameters.has("trip") && (await tripOf(parameters.get("trip"), signal));
  const q = trip ? trip.query : (parameters.get("q") ?? "");
  const start = areaIn(parameters.get("area"));
  const listing = h("div");
  const list = lister(listing, q, signal);
  const [{ extent }, { administrator }] = await Promise.all([
    get("/api/places", { q, zoom: 0 }, signal),
    visitor,
    list(start?.join()),
  ]);
  const whole = areaIn(extent) ?? WORLD;
  const clustering = latest(signal);
  const rested = async (byHand) => {
    const { view } = atlas;
    if (byHand) {
      readdress(changed({ area: view.area() }));
      list(view.area());
    }
    const asked = { q, area: view.area(BEYOND_THE_EDGE), zoom: Math.floor(view.zoom) };
    const { clusters } = await get("/api/places", asked, clustering());
    atlas.setPins(clusters.map((cluster) => pinOf(cluster, atlas)));
  };
  const label = "Map of the world. Move it with the arrow keys, plus and minus.";
  const atlas = new Atlas(start ?? whole, { label, rested, ...(!start && extent && AROUND_ALL) });
  const showAll = () => {
    readdress(changed({ area: null }));
    atlas.fit(whole, AROUND_ALL);
    list();
  };
  atlas.buttons.append(iconButton("screen", "Show all", showAll));
  const title = trip ? trip.name : TITLE;
  const head = trip
    ? heading(title, daysOf(trip), button("All trips", "/trips"))
    : heading(title, null, filterOf(q), administrator && iconButton("layers", "Tile server", askTileServer));
  return { title, content: [head, h("div.split.world", atlas.element, listing)] };
}

/** By any of its days, so that an address outlives a photo that makes the trip longer. */
async function tripOf(day, signal) {
  const trip = (await get("/api/trips", {}, signal)).find(({ first, last }) => first <= day && day <= last);
  if (!trip) throw new ApiError(404, "There is no trip on that day.");
  return trip;
}

/** Gives a signal for each request, and aborts the one before. */
function latest(signal) {
  let last;
  signal.addEventListener("abort", () => last?.abort());
  return () => {
    last?.abort();
    return (last = new AbortController()).signal;
  };
}

/** Gives the function that lists an area in an element. Without an area, it lists all hits of a query or a trip. */
function lister(element, q, signal) {
  const showing = latest(signal);
  let asked = 0;
  return async (area) => {
    const query = area || !q ? narrowed(q, `area:${area ?? EVERYWHERE}`) : q;
    const turn = ++asked;
    const results = await Results.of({ q: query }, signal);
    if (turn !== asked) return;
    const life = showing();
    const ranked = ((await results.at(0))?.score ?? 1) !== 1;
    const title = joined(ranked ? "Best first" : count(results.total, "photo"), area && "in view");
    const advice = area
      ? "Move the map, or zoom out."
      : q
        ? "Try fewer words or filters."
        : "Photos come here when they have a position. Select some, and choose Set the position.";
    fill(
      element,
      h("div.actions", h("h2", { "aria-live": "polite" }, title), button("Search in here", searchAddress(query))),
      results.total ? new Grid(results, life).element : empty("place", "No photos here", advice),
    );
    if (!element.isConnected) return;
    const [mapTop, listTop] = [element.previousSibling, element].map((part) => part.getBoundingClientRect().top);
    scrollBy(0, Math.min(listTop - mapTop, 0)); // to the first photos, without moving the map
    emit("installed");
  };
}

/** One photo opens. Several spread out, or if they share a spot, are all that stays in view. */
function pinOf(cluster, atlas) {
  const { latitude, longitude, place, area } = cluster;
  const where = place?.split("/").at(-1);
  const label = `${count(cluster.count, "photo")}${where ? ` in ${where}` : ""}`;
  const named = { "aria-label": label, title: label, draggable: "false" };
  const closer = () => {
    atlas.fit(areaIn(area), { margin: 48, closest: Math.min(atlas.view.zoom + 8, MOST_ZOOM) }, true);
  };
  const create = () =>
    cluster.count === 1 && cluster.cover
      ? h("a.pin", { href: `/documents/${cluster.cover}`, ...named }, cover(cluster.cover))
      : h(
          "button.pin",
          { type: "button", onclick: closer, ...named },
          cover(cluster.cover, "place"),
          h("span.count", number(cluster.count)),
        );
  return { key: [cluster.cover, cluster.count, area].join(), latitude, longitude, create };
}

const filterOf = (q) =>
  form(
    "form.inline",
    ({ only }) => navigate(address("/places", { q: only.trim() })),
    h("input", {
      name: "only",
      type: "text",
      value: q,
      placeholder: "Show only, such as Italy or 2019",
      "aria-label": "Show only",
      enterkeyhint: "search",
    }),
  );

async function askTileServer() {
  const server = await get("/api/tile-server");
  const example = "https://tiles.example/{z}/{x}/{y}.png";
  const inputs = [
    field(
      "Address",
      h("input", { name: "address", type: "text", value: server?.address, placeholder: example }),
      "For a detailed map. That server learns which areas people look at. Leave this empty to ask no other host.",
    ),
    field("Credit", h("input", { name: "credit", type: "text", value: server?.credit }), "As its terms ask."),
  ];
  ask("Tile server", inputs, "Save", ({ address, credit }) =>
    put("/api/tile-server", { address: address.trim() || null, credit }).then(() => done("Saved for everyone.")),
  );
}
