// One hit in a grid: a tile for a picture, a line for anything else.

import { address, documentAddress, exampleOf } from "../core/api.js";
import { boxStyle, h } from "../core/dom.js";
import { clock, joined, titleOf } from "../core/format.js";
import { icon } from "../core/icons.js";
import { searchAddress } from "../core/query.js";
import { player } from "../music/player.js";
import { cover, iconButton } from "../ui/controls.js";
import { isPicture } from "./layout.js";
import { selection } from "./selection.js";

const QUEUED = 400;

export function item(hit, index, grid) {
  const label = joined(titleOf(hit), hit.confident === false && "less likely", !hit.available && "off line");
  const link = (...children) =>
    h(
      "a",
      {
        href: address(`/documents/${hit.id}`, { at: hit.kind === "video" && hit.start ? hit.start : null }),
        "data-index": index,
        "aria-label": label,
        onclick: (event) => selection.clicked(index, event),
      },
      children,
    );
  const pick = iconButton("check", `Select ${titleOf(hit)}`, (event) => selection.toggle(index, event.shiftKey), {
    "aria-pressed": selection.has(hit),
  });
  pick.classList.add("pick");
  const element = (isPicture(hit) ? tile : line)(hit, link, pick, grid.options.extras?.(hit, index), index, grid);
  element.dataset.id = hit.id;
  element.classList.toggle("doubtful", hit.confident === false);
  return element;
}

/** The length is one of the details, which may be hidden. */
const playing = ({ start, duration }) => [start, duration].filter(Boolean).map(clock).join(" / ");

function tile(hit, link, pick, extras) {
  const picture = hit.thumbnail
    ? h("img", {
        src: documentAddress(hit.id, "thumbnail", { at: hit.start }),
        alt: "",
        decoding: "async",
        draggable: "false",
      })
    : h("span.blank", icon("photo"), hit.name);
  return h(
    "li.tile",
    link(picture, hit.confident && hit.region_fractions && h("span.region", { style: boxStyle(hit.region_fractions) })),
    pick,
    h("span.badges", !hit.available && icon("offline"), hit.kind === "video" && [playing(hit), icon("play")]),
    hit.stacked &&
      h(
        "a.stacked",
        { href: searchAddress(`stack:${hit.id}`), "aria-label": `Open the stack of ${hit.stacked}` },
        icon("layers"),
        String(hit.stacked),
      ),
    h(
      "span.tools",
      hit.thumbnail && iconButton("similar", "More like this", searchAddress("", { like: exampleOf(hit) })),
      extras,
    ),
  );
}

function line(hit, link, pick, extras, index, grid) {
  const { numbered } = grid.options;
  const front = numbered
    ? h("span.cover.number", String(hit.track ?? ""))
    : cover(hit.thumbnail && hit.id, hit.kind === "text" ? "text" : "music");
  const play = async () => {
    if (player.track?.id === hit.id && hit.start == null) return player.toggle();
    const around = await grid.results.range(Math.max(index - QUEUED / 4, 0), index + (3 * QUEUED) / 4);
    player.playAll(
      around.filter((other) => other.kind === "audio"),
      hit,
    );
  };
  const element = h(
    "li.line",
    hit.kind === "audio"
      ? h("button.play", { type: "button", "aria-label": `Play ${titleOf(hit)}`, onclick: play }, front, icon("play"))
      : front,
    link(
      h("strong", titleOf(hit)),
      h("span.muted", joined(hit.artist?.join(", "), numbered ? hit.disc > 1 && `Disc ${hit.disc}` : hit.album)),
    ),
    !hit.available && icon("offline"),
    h("span.tools", extras),
    hit.duration && h("span.muted.time", clock(hit.duration)),
    pick,
  );
  element.classList.toggle("playing", player.track?.id === hit.id);
  return element;
}

player.addEventListener("change", () => {
  for (const element of document.querySelectorAll("li.line"))
    element.classList.toggle("playing", element.dataset.id === player.track?.id);
});
