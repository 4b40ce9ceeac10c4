// Search by humming, by a recording of it, or by typed notes.

import { address, post } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { clock } from "../core/format.js";
import { icon } from "../core/icons.js";
import { navigate, remember } from "../core/router.js";
import { Results } from "../grid/results.js";
import { RATE, microphoneAdvice, record } from "../music/microphone.js";
import { pitchLine } from "../music/pitch.js";
import { player } from "../music/player.js";
import { keepExample, keptExample, lostExample } from "../search/examples.js";
import { hitList } from "../search/hits.js";
import { button, form, heading, iconButton } from "../ui/controls.js";
import { notice } from "../ui/states.js";

const LONGEST_SECONDS = 20;
const HINT = "Hum, sing or whistle about ten seconds of any part, in any key.";

const searchBy = async (file) => file && navigate(address("/hum", { example: await keepExample({ file }) }));

export default async function hum(parameters, signal) {
  const { example: key, notes } = Object.fromEntries(parameters);
  const example = key && (await keptExample(key));
  if (key && !example) return lostExample();
  const line = pitchLine();
  let hits = null;
  try {
    const results = example
      ? await heard(example.file, line, signal)
      : notes && (await Results.of({ hum: notes }, signal));
    const extras = (hit) => h("span.muted.time", `from ${clock(hit.start)}`);
    if (results)
      hits = await hitList(results, signal, {
        compared: "Your tune",
        extras,
        advice: "Try a longer or better known part of the tune.",
      });
  } catch (error) {
    if (![400, 422].includes(error.status)) throw error;
    hits = notice(error.message, "warning");
  }
  const chooser = h("input", {
    type: "file",
    hidden: true,
    accept: "audio/*,video/*,.mid,.midi",
    onchange: () => searchBy(chooser.files[0]),
  });
  const typed = h("input", {
    name: "notes",
    value: notes,
    required: true,
    placeholder: "Or type notes: C C G G A A G",
    "aria-label": "Notes, or ups and downs such as *UUDR",
  });
  const others = h(
    "div.actions",
    form(
      "form.inline",
      (values) => navigate(address("/hum", values)),
      typed,
      iconButton("search", "Search by these notes", null, { type: "submit" }),
    ),
    button("Choose a recording", () => chooser.click(), { symbol: "upload" }),
    chooser,
  );
  return {
    title: "Hum",
    content: h(
      "div.page",
      heading("Search by humming"),
      h("div.panel.humming", recorder(line, signal), line, others),
      hits,
    ),
  };
}

async function heard(file, line, signal) {
  const { hits, notes, pitch } = await post(address("/api/hum", { name: file.name }), file, signal);
  line.draw(pitch.midi, pitch.rate);
  return Object.assign(Results.from(hits), { notes });
}

function recorder(line, signal) {
  const status = h("p", { role: "status" }, HINT);
  const control = h("button.recorder", {
    type: "button",
    "data-key": "record",
    onclick: () => (stop ? finish() : begin()),
  });
  let stop = null;
  const show = (words) => {
    control.ariaLabel = stop ? "Stop and search" : "Record";
    control.classList.toggle("on", Boolean(stop));
    fill(control, icon(stop ? "stop" : "microphone"));
    fill(status, words);
  };

  async function begin() {
    const pitches = [];
    control.disabled = true;
    player.source.pause();
    try {
      stop = await record((pitch) => {
        pitches.push(pitch);
        line.draw(pitches, RATE, Math.max(10, pitches.length / RATE));
        if (pitches.length === LONGEST_SECONDS * RATE) finish();
      });
      if (signal.aborted) stop();
      show("Listening. Press again when you have finished.");
    } catch (error) {
      show(microphoneAdvice(error));
    }
    control.disabled = false;
    control.focus();
  }

  async function finish() {
    const recording = stop();
    stop = null;
    show("Searching…");
    await searchBy(await recording);
  }

  signal.addEventListener("abort", () => stop?.());
  show(HINT);
  if (history.state?.record) begin();
  remember({ record: false });
  return h("div.row", control, status);
}
