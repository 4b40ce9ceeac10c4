// The player's controls at the foot of the page, and its queue.

import { fill, h } from "../core/dom.js";
import { clock, count, titleOf } from "../core/format.js";
import { button, cover, iconButton, relabel } from "../ui/controls.js";
import { dialog } from "../ui/dialog.js";
import { player } from "./player.js";

const shade = (slider) => slider.style.setProperty("--filled", `${(100 * slider.value) / slider.max || 0}%`);

/** A slider over a `Source`, between the time played and the length. Call its `update` as it plays. */
export function seeker(source) {
  const [elapsed, length] = [h("span.time"), h("span.time")];
  const slider = h("input", { type: "range", min: 0, step: "any", "aria-label": "Position" });
  let held = false;
  slider.addEventListener("input", () => ((held = true), shade(slider), fill(elapsed, clock(slider.value))));
  slider.addEventListener("change", () => ((held = false), (source.time = Number(slider.value))));
  const update = () => {
    if (held) return;
    Object.assign(slider, { max: source.duration, value: source.time, ariaValueText: clock(source.time) });
    shade(slider);
    fill(elapsed, clock(source.time));
    fill(length, clock(source.duration));
  };
  return Object.assign(h("div.seeker", elapsed, slider, length), { update });
}

/** For an <audio> or <video>. It also follows what the browser's own controls do. */
export function volumeSlider(media) {
  const slider = h("input.volume", { type: "range", min: 0, max: 1, step: 0.05, value: 1, "aria-label": "Volume" });
  slider.addEventListener("input", () => Object.assign(media, { volume: slider.value, muted: false }));
  media.addEventListener("volumechange", () => ((slider.value = media.muted ? 0 : media.volume), shade(slider)));
  return slider;
}

export function playerBar() {
  const now = h("div.now");
  const toggle = iconButton("play", "Play", () => player.toggle());
  toggle.classList.add("primary");
  const position = seeker(player.source);
  const bar = h(
    "section.player",
    { "aria-label": "Player", hidden: true },
    now,
    h(
      "div.transport",
      iconButton("previous", "Previous track", () => player.previous()),
      toggle,
      iconButton("next", "Next track", () => player.next()),
    ),
    position,
    volumeSlider(player.audio),
    iconButton("queue", "Queue", showQueue),
    player.audio,
  );
  let shown;
  player.addEventListener("time", position.update);
  player.addEventListener("change", () => {
    const { track } = player;
    bar.hidden = !track;
    document.body.classList.toggle("listening", Boolean(track));
    relabel(toggle, ...(player.playing ? ["pause", "Pause"] : ["play", "Play"]));
    position.update();
    if (track && track !== shown) fill(now, h("a", { href: `/documents/${track.id}` }, described(track)));
    shown = track;
  });
  return bar;
}

const described = (track) => [
  cover(track.thumbnail && track.id, "music"),
  h("span.words", h("strong", titleOf(track)), h("span.muted", track.artist?.join(", "))),
];

function showQueue() {
  const list = h("ol.queue", { "aria-label": "Queue" });
  const summary = h("span.muted");
  const save = async () => (await import("../annotate/collections.js")).askCollection(player.queue);
  const box = dialog(
    "Queue",
    h(
      "div.actions",
      summary,
      button("Save as playlist", save),
      button("Clear", () => player.close()),
    ),
    list,
  );
  const draw = () => {
    if (!player.track) return box.close();
    const focused = [...list.querySelectorAll("button")].indexOf(document.activeElement);
    fill(summary, count(player.queue.length, "track"));
    fill(
      list,
      player.queue.map((track, i) =>
        h(
          "li",
          { "aria-current": i === player.index },
          h("button.track", { type: "button", onclick: () => player.jump(i) }, described(track)),
          iconButton("up", `Move ${titleOf(track)} up`, () => player.move(i, Math.max(i - 1, 0))),
          iconButton("close", `Take ${titleOf(track)} out`, () => player.move(i)),
        ),
      ),
    );
    list.querySelectorAll("button")[focused]?.focus();
  };
  player.addEventListener("change", draw);
  box.addEventListener("close", () => player.removeEventListener("change", draw));
  draw();
  list.children[player.index].scrollIntoView({ block: "nearest" });
}
