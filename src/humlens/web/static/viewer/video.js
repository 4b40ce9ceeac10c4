// A video, with the browser's own controls, or ours while the server converts it or a search has marked it.

import { documentAddress, exampleOf } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { seeker, volumeSlider } from "../music/bar.js";
import { player } from "../music/player.js";
import { Source } from "../music/source.js";
import { iconButton, relabel } from "../ui/controls.js";
import { empty } from "../ui/states.js";
import { markMoments } from "./moments.js";

export function videoStage(shown, signal, { hit }) {
  const start = hit?.start ?? Math.max(Number(new URLSearchParams(location.search).get("at")) || 0, 0);
  const marks = hit?.moments ?? hit?.passages;
  const video = h("video", {
    controls: true,
    playsinline: true,
    poster: shown.thumbnail && documentAddress(shown.id, "thumbnail", { at: start || null }),
  });
  const element = h("div.stage", video);
  const advice = shown.available
    ? "Download it, and open it in a video player."
    : "It is off line. Connect its disk, then scan.";
  const source = new Source(video, () => fill(element, empty("warning", "This video cannot be played", advice)));
  const playOrPause = () => (video.paused ? source.play() : source.pause());
  const toggle = iconButton("play", "Play", playOrPause);
  const mute = iconButton("sound", "Mute", () => (video.muted = !video.muted));
  const position = seeker(source);
  if (marks) markMoments(position, marks, source);
  const controls = h(
    "div.prompt.wide",
    toggle,
    position,
    !shown.silent && [mute, volumeSlider(video)],
    iconButton("screen", "Full screen", () => video.requestFullscreen()),
  );
  video.addEventListener("loadstart", () => {
    if (!source.converted && !marks) return;
    video.controls = false;
    if (!controls.isConnected) element.append(controls);
  });
  video.addEventListener("fullscreenchange", () => {
    video.controls = !source.converted && (!marks || document.fullscreenElement === video);
  });
  for (const event of ["loadedmetadata", "timeupdate"]) video.addEventListener(event, position.update);
  video.addEventListener("click", () => video.controls || playOrPause());
  video.addEventListener("volumechange", () =>
    relabel(mute, ...(video.muted ? ["mute", "Unmute"] : ["sound", "Mute"])),
  );
  video.addEventListener("pause", () => relabel(toggle, "play", "Play"));
  video.addEventListener("play", () => (relabel(toggle, "pause", "Pause"), player.source.pause()));
  source.load(shown, { start: Math.min(start, shown.duration ?? start), play: !player.playing });
  signal.addEventListener("abort", () => source.stop());
  return { element, example: exampleOf({ ...shown, start: hit?.start ?? (start || null) }) };
}
