// The Camelot wheel. A key lists its tracks, and on request those that mix with it.

import { address, get } from "../core/api.js";
import { h, s } from "../core/dom.js";
import { count } from "../core/format.js";
import { changed, navigate } from "../core/router.js";
import { Grid } from "../grid/grid.js";
import { Results } from "../grid/results.js";
import { playButtons } from "../music/buttons.js";
import { heading } from "../ui/controls.js";
import { empty } from "../ui/states.js";

const RINGS = { A: [36, 66], B: [67, 99] };

export const keyColour = (camelot) =>
  `oklch(${camelot.endsWith("A") ? 0.8 : 0.87} 0.11 ${190 - 30 * parseInt(camelot)})`;

export default async function keys(parameters, signal) {
  const all = await get("/api/keys", {}, signal);
  const [chosen, mix] = [all.find(({ camelot }) => camelot === parameters.get("key")), parameters.has("mix")];
  const lit = (key) => (chosen ? key === chosen || (mix && chosen.compatible.includes(key.camelot)) : key.count > 0);
  const total = all.reduce((sum, key) => sum + key.count, 0);
  const wheel = s(
    "svg.wheel",
    { viewBox: "-102 -102 204 204", role: "group", "aria-label": "Key wheel" },
    all.map((key) =>
      sector(key, lit(key), key === chosen, address("/keys", { key: key.camelot, mix: mix ? "on" : null })),
    ),
    s("text.hub", { y: -3 }, chosen?.key ?? "Keys"),
    s("text.hub.small", { y: 8 }, count(chosen?.count ?? total, "track")),
  );
  const advice = total
    ? "Its tracks are listed here. Neighbours on the wheel mix well."
    : "No track has a key yet. A full scan finds them: see the Library page.";
  const listing = chosen ? await tracks(chosen, mix, signal) : empty("wheel", "Choose a key", advice);
  return {
    title: "Keys",
    content: [
      heading("Keys", "Major keys lie outside, and their relative minors inside."),
      h("div.split.narrow", wheel, h("div", listing)),
    ],
  };
}

async function tracks({ camelot, key }, mix, signal) {
  const results = await Results.of({ q: `key:${mix ? "~" : ""}${camelot}` }, signal);
  const toggle = h("input", {
    type: "checkbox",
    checked: mix,
    "data-key": "mix",
    onchange: () => navigate(changed({ mix: !mix && "on" }), { inPlace: true }),
  });
  return [
    h("div.actions", h("label.inline", toggle, "With the keys that mix"), results.total > 0 && playButtons(results)[0]),
    results.total
      ? new Grid(results, signal).element
      : empty("music", `Nothing in ${key}`, "Choose a key that has a number of tracks."),
  ];
}

function sector({ key, short, camelot, count: tracks }, lit, current, href) {
  const [hour, [inner, outer]] = [parseInt(camelot), RINGS[camelot.at(-1)]];
  const at = (radius, turn) =>
    [Math.sin, (angle) => -Math.cos(angle)].map((part) => (radius * part(((hour + turn) * Math.PI) / 6)).toFixed(2));
  const d = `M${at(outer, -0.5)}A${outer} ${outer} 0 0 1 ${at(outer, 0.5)}L${at(inner, 0.5)}A${inner} ${inner} 0 0 0 ${at(inner, -0.5)}z`;
  const [x, y] = at((inner + outer) / 2 + 1, 0).map(Number);
  return s(
    lit ? "a.lit" : "a",
    {
      href,
      "aria-label": `${key}, ${camelot}: ${count(tracks, "track")}`,
      "aria-current": current,
      "data-key": camelot,
    },
    s("path", {
      d,
      style: { fill: `color-mix(in oklab, ${keyColour(camelot)} ${lit ? 100 : tracks ? 22 : 0}%, var(--fill))` },
    }),
    s("text", { x, y: y - (tracks ? 3 : 0) }, short),
    s("text.small", { x, y: y + (tracks ? 3.5 : 6.5) }, camelot),
    tracks > 0 && s("text.small", { x, y: y + 9.5 }, `(${tracks})`),
  );
}
