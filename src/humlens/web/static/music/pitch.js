// Pitch against time: a hum's line, and a melody's piano roll.

import { clamp, fill, fractionsIn, h, s } from "../core/dom.js";

const NAMES = ["C", "C♯", "D", "D♯", "E", "F", "F♯", "G", "G♯", "A", "A♯", "B"];
const LEAST_SEMITONES = 14;
const ROLL_SECONDS = 16;

/** The MIDI numbers to show, from the lowest to the highest. A few strays do not stretch it. */
function compass(pitches) {
  const sorted = pitches.filter((pitch) => pitch != null).sort((a, b) => a - b);
  const [low, high] = [0.01, 0.99].map((share) => Math.round(sorted[Math.floor(share * sorted.length)] ?? 57));
  const spare = Math.max(2, Math.ceil((LEAST_SEMITONES - high + low) / 2));
  return [low - spare, high + spare];
}

/** An SVG in seconds across and semitones up, over the rows of a keyboard. */
function chart(label) {
  const [keys, svg] = [
    h("div.keys", { "aria-hidden": true }),
    s("svg", { preserveAspectRatio: "none", "aria-hidden": true }),
  ];
  let range;
  return Object.assign(h("div.chart", { role: "img", "aria-label": label }, keys, svg), {
    svg,
    frame([low, high], start, seconds) {
      svg.setAttribute("viewBox", `${start} ${-high - 0.5} ${seconds} ${high - low + 1}`);
      if (range === (range = `${low} ${high}`)) return;
      const numbers = Array.from({ length: high - low + 1 }, (_, i) => high - i);
      fill(
        keys,
        numbers.map((n) =>
          h(NAMES[n % 12].length > 1 ? "div.black" : "div", n % 12 === 0 && h("span", `C${n / 12 - 1}`)),
        ),
      );
    },
  });
}

/** Call `draw` with MIDI numbers, null in silence, and how many there are a second. */
export function pitchLine() {
  const element = chart("The pitch of your hum");
  const path = element.svg.appendChild(s("path.contour"));
  element.draw = (pitches, rate, seconds = pitches.length / rate) => {
    element.frame(compass(pitches), 0, seconds);
    const step = (pitch, i) =>
      pitch == null
        ? ""
        : `${pitches[i - 1] != null && Math.abs(pitch - pitches[i - 1]) < 6 ? "L" : "M"}${i / rate} ${-pitch}`;
    path.setAttribute("d", pitches.map(step).join(""));
  };
  element.draw([], 1, 1);
  return element;
}

/** Call `follow` with the time. Only the notes near it exist, so a mix of hours costs no more than a song. */
export function pianoRoll(notes, duration, seek) {
  const element = chart(`Piano roll of ${notes.length} notes`);
  const [bars, head] = [s("g"), s("path.head")];
  element.svg.append(bars, head);
  const [range, seconds] = [compass(notes.map(({ midi }) => midi)), Math.min(ROLL_SECONDS, duration)];
  let [start, page, near] = [0, null, []];
  element.follow = (time) => {
    start = clamp(time - seconds / 3, 0, duration - seconds);
    element.frame(range, start, seconds);
    if (page !== (page = Math.floor(start / seconds))) {
      near = notes.filter((note) => note.end > page * seconds && note.start < (page + 2) * seconds);
      fill(
        bars,
        near.map((note) =>
          s("rect", {
            x: note.start,
            y: -note.midi - 0.5,
            width: Math.max(note.end - note.start - 0.015, 0.02),
            height: 1,
            rx: 0.04,
            ry: 0.3,
          }),
        ),
      );
    }
    near.forEach((note, i) => bars.children[i].classList.toggle("sounding", note.start <= time && time < note.end));
    head.setAttribute("d", `M${time} 0v-128`);
  };
  element.addEventListener("click", (event) => seek(start + fractionsIn(element, event)[0] * seconds));
  return element;
}
