// A recording: its cover, and a button that plays it in the player.

import { fill, h } from "../core/dom.js";
import { joined, titleOf } from "../core/format.js";
import { icon } from "../core/icons.js";
import { player } from "../music/player.js";
import { button, cover } from "../ui/controls.js";

export function soundStage(shown, signal) {
  const isOn = () => player.track?.id === shown.id;
  const play = button("", () => (isOn() ? player.toggle() : player.playFrom(shown, 0)), { primary: true });
  const label = () => fill(play, isOn() && player.playing ? [icon("pause"), "Pause"] : [icon("play"), "Play"]);
  player.addEventListener("change", label, { signal });
  label();
  const words = h("div", h("p.title", titleOf(shown)), h("p.muted", joined(shown.artist.join(", "), shown.album)), h("div.actions", play));
  return { element: h("div.stage.sound", h("div.record", cover(shown.thumbnail && shown.id, "music"), words)) };
}
