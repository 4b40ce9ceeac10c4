// A video, with the browser's own controls, or ours while the server converts it.

import { documentAddress } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { seeker } from "../music/bar.js";
import { player } from "../music/player.js";
import { Source } from "../music/source.js";
import { iconButton, relabel } from "../ui/controls.js";
import { empty } from "../ui/states.js";

export function videoStage(shown, signal) {
  const video = h("video", {
    controls: true,
    playsinline: true,
    poster: shown.thumbnail && documentAddress(shown.id, "thumbnail"),
  });
  const element = h("div.stage", video);
  const advice = shown.available
    ? "Download it, and open it in a video player."
    : "It is off line. Connect its disk, then scan.";
  const source = new Source(video, () => fill(element, empty("warning", "This video cannot be played", advice)));
  const toggle = iconButton("play", "Play", () => (video.paused ? source.play() : source.pause()));
  const position = seeker(source);
  const controls = h(
    "div.prompt.wide",
    toggle,
    position,
    iconButton("screen", "Full screen", () => video.requestFullscreen()),
  );
  video.addEventListener("loadstart", () => source.converted && ((video.controls = false), element.append(controls)));
  video.addEventListener("timeupdate", position.update);
  video.addEventListener("pause", () => relabel(toggle, "play", "Play"));
  video.addEventListener("play", () => (relabel(toggle, "pause", "Pause"), player.source.pause()));
  source.load(shown, { play: !player.playing });
  signal.addEventListener("abort", () => source.stop());
  return { element };
}
