// Playing any file in an <audio> or <video>: as it is where the browser can, else as the server converts it.
// A converted stream has no length and cannot seek, so it is asked for again from the wanted second.

import { documentAddress } from "../core/api.js";

const SILENT_SECONDS = 0.3;

export class Source {
  #offset = 0;
  #wanted = 0;
  #length = null;
  #playing = false;
  converted = false;
  hit = null;

  /** `failed` is called when neither way works. `addressOf` says where a document's parts are. */
  constructor(element, failed, addressOf = documentAddress) {
    this.addressOf = addressOf;
    this.element = element;
    const giveWay = () => (this.converted ? failed() : this.#convert(this.time || this.#wanted));
    element.addEventListener("error", giveWay);
    element.addEventListener("loadedmetadata", () => {
      if (!this.converted && Number.isFinite(element.duration)) this.#length = element.duration;
      // A browser that lacks only the video's codec plays the sound, and reports no error.
      if (element.videoWidth === 0 && this.hit.width && !this.converted) giveWay();
    });
    element.addEventListener("timeupdate", () => this.#lacksItsSound && giveWay());
  }

  /** A browser that lacks only the sound's codec plays a video in silence, and reports no error either. */
  get #lacksItsSound() {
    const { element, hit } = this;
    if (this.converted || hit?.kind !== "video" || hit.silent || !element.played.length) return false;
    const hasPlayedLongEnough = element.played.end(0) - element.played.start(0) > SILENT_SECONDS;
    return hasPlayedLongEnough && (element.webkitAudioDecodedByteCount === 0 || element.mozHasAudio === false);
  }

  load(hit, { start = 0, play = true } = {}) {
    [this.hit, this.converted, this.#offset, this.#wanted, this.#playing] = [hit, false, 0, start, play];
    this.#length = null;
    this.element.src = this.addressOf(hit.id, hit.kind === "audio" ? "sound" : "content");
    this.element.currentTime = start;
    if (play) this.play();
  }

  #convert(start) {
    [this.converted, this.#offset] = [true, start];
    this.element.src = this.addressOf(this.hit.id, "stream", { start });
    this.element.currentTime = 0; // or the start that was asked of the file as it is would count a second time
    if (this.#playing) this.play();
  }

  play() {
    this.#playing = true;
    if (this.converted && this.element.ended) this.#convert(0);
    else this.element.play().catch(() => {}); // a bad file is reported by the `error` event
  }

  pause() {
    this.#playing = false;
    this.element.pause();
  }

  stop() {
    this.pause();
    this.element.removeAttribute("src");
    this.element.load();
  }

  get time() {
    return this.#offset + this.element.currentTime;
  }

  set time(seconds) {
    if (this.converted) this.#convert(seconds);
    else this.element.currentTime = seconds;
  }

  /** A hit has none if its details are hidden, so what the file said before it was converted then counts. */
  get duration() {
    const isKnown = !this.converted && Number.isFinite(this.element.duration);
    return isKnown ? this.element.duration : (this.hit?.duration ?? this.#length ?? 0);
  }
}
