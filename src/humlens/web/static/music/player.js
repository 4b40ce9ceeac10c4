// The one player and its queue. It belongs to no view, so it plays on while one browses.
// It fires `change` when the track, the queue or the state changes, and `time` as it plays.

import { documentAddress } from "../core/api.js";
import { titleOf } from "../core/format.js";
import { toast } from "../ui/toasts.js";
import { Source } from "./source.js";

const RESTART_AFTER_SECONDS = 3;

class Player extends EventTarget {
  queue = [];
  index = 0;
  audio = document.createElement("audio");
  source = new Source(this.audio, () => this.#skip());

  constructor() {
    super();
    for (const name of ["play", "pause", "durationchange"]) this.audio.addEventListener(name, () => this.#changed());
    this.audio.addEventListener("timeupdate", () => this.dispatchEvent(new Event("time")));
    this.audio.addEventListener("ended", () => this.next());
    navigator.mediaSession?.setActionHandler("nexttrack", () => this.next());
    navigator.mediaSession?.setActionHandler("previoustrack", () => this.previous());
  }

  get track() {
    return this.queue[this.index];
  }

  get playing() {
    return !this.audio.paused;
  }

  /** Replace the queue, and play from `first`. */
  playAll(hits, first = hits[0]) {
    this.queue = hits;
    this.jump(
      Math.max(
        hits.findIndex((hit) => hit.id === first.id),
        0,
      ),
    );
  }

  /** A hit of a melody search plays from the moment that matched. */
  jump(index, { start = this.queue[index].start ?? 0, play = true } = {}) {
    this.index = index;
    const { id, artist = [], album, thumbnail } = this.track;
    this.source.load(this.track, { start, play });
    if (navigator.mediaSession) {
      const artwork = thumbnail ? [{ src: documentAddress(id, "thumbnail") }] : [];
      navigator.mediaSession.metadata = new MediaMetadata({
        title: titleOf(this.track),
        artist: artist.join(", "),
        album: album ?? "",
        artwork,
      });
    }
    this.#changed();
  }

  /** Play one track from a second, keeping the queue. */
  playFrom(hit, start) {
    if (this.track?.id !== hit.id) {
      const index = this.track ? this.index + 1 : 0;
      this.queue = this.queue.toSpliced(index, 0, hit);
      return this.jump(index, { start });
    }
    this.source.time = start;
    this.source.play();
  }

  enqueue(hits) {
    if (!this.track) return this.playAll(hits);
    this.queue = [...this.queue, ...hits];
    this.#changed();
  }

  /** Move the track at one place of the queue to another, or without `to`, take it out. */
  move(from, to) {
    const order = [...this.queue.keys()].toSpliced(from, 1);
    if (to != null) order.splice(to, 0, from);
    const index = order.indexOf(this.index);
    this.queue = order.map((i) => this.queue[i]);
    if (!this.queue.length) this.close();
    else if (index < 0) this.jump(Math.min(from, this.queue.length - 1), { play: this.playing });
    else this.index = index;
    this.#changed();
  }

  toggle() {
    if (this.playing) this.source.pause();
    else this.source.play();
  }

  next() {
    if (this.index + 1 < this.queue.length) this.jump(this.index + 1);
  }

  previous() {
    this.jump(this.source.time > RESTART_AFTER_SECONDS ? this.index : Math.max(this.index - 1, 0));
  }

  close() {
    [this.queue, this.index] = [[], 0];
    this.source.stop();
    this.#changed();
  }

  #skip() {
    const why = this.track.available ? "Check the connection, and that the file is still there." : "Connect its disk.";
    toast(`${titleOf(this.track)} cannot be played. ${why}`);
    this.source.pause();
    if (!this.track.available) this.next();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}

export const player = new Player();

/** The same hits in a random order. */
export const shuffled = (hits) =>
  hits
    .map((hit) => [Math.random(), hit])
    .sort(([a], [b]) => a - b)
    .map(([, hit]) => hit);
