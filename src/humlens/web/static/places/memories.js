// This day in earlier years, and trips, as cards.

import { address, get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { count, joined, wallTime } from "../core/format.js";
import { searchAddress } from "../core/query.js";
import { card, cover } from "../ui/controls.js";

const TRIPS_OFFERED = 8;
const PATIENCE_MILLISECONDS = 150;
const DAYS = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });

let last = [[], []]; // shown while the answer is on its way, so that an edit does not make the photos jump

export const daysOf = (trip) => DAYS.formatRange(new Date(trip.first), new Date(trip.last));

export const tripCard = (trip, about = wallTime(trip.first.slice(0, 7))) =>
  card(address("/places", { trip: trip.first }), cover(trip.cover, "place"), trip.name, about);

const dayCard = (day) =>
  card(
    searchAddress(day.query),
    cover(day.cover, "calendar"),
    `${count(day.years_ago, "year")} ago`,
    joined(day.place, count(day.count, "photo")),
  );

const shelf = (title, items, more) =>
  items.length > 0 && h("section", h("div", h("h2", title), more), h("ul", { "aria-label": title }, items));

/** The row above the photos. It holds them up for a moment only, and otherwise comes later. */
export async function memories(signal) {
  const element = h("div.memories");
  const show = ([days, trips]) =>
    fill(
      element,
      shelf("On this day", days.map(dayCard)),
      shelf(
        "Trips",
        trips.slice(0, TRIPS_OFFERED).map((trip) => tripCard(trip)),
        trips.length > TRIPS_OFFERED && h("a", { href: "/trips" }, `All ${trips.length}`),
      ),
    );
  show(last);
  const now = new Date();
  const day = new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  const asked = Promise.all([get("/api/on-this-day", { day }, signal), get("/api/trips", {}, signal)]).then((found) => {
    if (JSON.stringify(found) === JSON.stringify(last)) return;
    const height = element.offsetHeight;
    show((last = found));
    if (element.isConnected && scrollY) scrollBy(0, element.offsetHeight - height);
  });
  await Promise.race([asked, new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS))]);
  return element;
}
