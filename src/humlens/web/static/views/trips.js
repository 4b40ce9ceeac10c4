// The times away from home, by year.

import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { count } from "../core/format.js";
import { daysOf, tripCard } from "../places/memories.js";
import { cards, heading } from "../ui/controls.js";
import { empty } from "../ui/states.js";

const ADVICE = "A trip is some photos taken far from where you take them month after month. They need a position.";

export default async function trips(parameters, signal) {
  const found = await get("/api/trips", {}, signal);
  const years = [...new Set(found.map(({ first }) => first.slice(0, 4)))].map((year) => [
    h("h2.group", year),
    cards(
      `Trips of ${year}`,
      found
        .filter(({ first }) => first.startsWith(year))
        .map((trip) => tripCard(trip, [daysOf(trip), h("br"), count(trip.count, "photo")])),
    ),
  ]);
  return {
    title: "Trips",
    content: [
      heading("Trips", "Found from when and where your photos were taken."),
      found.length ? h("div.trips", years) : empty("place", "No trips yet", ADVICE),
    ],
  };
}
