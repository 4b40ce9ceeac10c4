// A recording: its cover, and its melody and keys, which follow the player.

import { absent, address, changeOf, documentAddress, get, request } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { clock, joined, titleOf } from "../core/format.js";
import { icon } from "../core/icons.js";
import { searchAddress } from "../core/query.js";
import { pianoRoll } from "../music/pitch.js";
import { player } from "../music/player.js";
import { button, cover, field, iconButton, part, select } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { recorded } from "../ui/journal.js";
import { keyColour } from "../views/keys.js";

/** `hit` says where a search by melody matched, if that is how the visitor came. */
export function soundStage(shown, signal, { hit }) {
  const isOn = () => player.track?.id === shown.id;
  const from = hit?.start ?? 0;
  const seek = (seconds) => player.playFrom(shown, seconds);
  const play = button("", () => (isOn() ? player.toggle() : seek(from)), { primary: true });
  const [actions, melodyPart, keyPart] = [h("div.actions", play), h("div"), h("div")];
  const followers = {};
  let frame;
  const follow = () => {
    cancelAnimationFrame(frame);
    for (const follower of Object.values(followers)) follower?.(isOn() ? player.source.time : from);
    if (isOn() && player.playing && !signal.aborted) frame = requestAnimationFrame(follow);
  };
  const label = () =>
    fill(
      play,
      isOn() && player.playing ? [icon("pause"), "Pause"] : [icon("play"), from ? `Play from ${clock(from)}` : "Play"],
    );
  for (const name of ["change", "time"]) player.addEventListener(name, follow, { signal });
  player.addEventListener("change", label, { signal });
  label();

  const showMelody = (melody) => {
    const notes = melody?.notes ?? [];
    if (!notes.length) {
      const why = melody ? "No melody was heard in it." : "Not analysed yet. It appears here after the next full scan.";
      return fill(melodyPart, part("Melody", null, h("p.muted", why)));
    }
    const roll = pianoRoll(notes, Math.max(shown.duration ?? 0, notes.at(-1).end), seek);
    const midi = button("MIDI", documentAddress(shown.id, "melody.mid"), { symbol: "download", download: true });
    fill(melodyPart, part("Melody", midi, roll));
    actions.append(button("Same tune", searchAddress("", { like: shown.id }), { symbol: "similar" }));
    followers.roll = roll.follow;
    follow();
  };
  get(documentAddress(shown.id, "melody"), {}, signal).catch(absent).then(showMelody);

  const update = async ({ access }) => {
    const keys = await get(documentAddress(shown.id, "key"), {}, signal).catch(absent);
    if (!keys) return;
    const timeline = keys.detected?.timeline.length > 0 && keyTimeline(keys.detected.timeline, seek);
    fill(
      keyPart,
      part(
        "Key",
        access.metadata === "change" && iconButton("pen", "Set the key", () => askKey(shown, keys)),
        keyInWords(keys),
        timeline,
      ),
    );
    followers.keys = timeline.follow;
    follow();
  };
  const words = h(
    "div",
    h("p.title", titleOf(shown)),
    h("p.muted", joined(shown.artist.join(", "), shown.album)),
    actions,
  );
  return {
    update,
    element: h(
      "div.stage.sound",
      h("div.record", cover(shown.thumbnail && shown.id, "music"), words),
      melodyPart,
      keyPart,
    ),
  };
}

function keyInWords({ key, camelot, key_origin: origin, key_set_by: setter, detected }) {
  const how = {
    user: `set by ${setter}`,
    tag: "from the file's tags",
    detected: `${Math.round(100 * detected?.confidence)}% sure`,
  }[origin];
  const other =
    origin === "detected"
      ? detected.runner_up && `or else ${detected.runner_up}`
      : detected && detected.key !== key && `heard as ${detected.key}`;
  return h(
    "p",
    key ? h("a", { href: address("/keys", { key: camelot, mix: "on" }) }, `${key} (${camelot})`) : "None found",
    " ",
    h("span.muted", joined(how, other)),
  );
}

function keyTimeline(spans, seek) {
  const head = h("span.head");
  const buttons = spans.map(({ start, end, key, camelot }) =>
    h(
      "button",
      {
        type: "button",
        title: `${key ?? "No key"} from ${clock(start)}`,
        style: { flex: end - start, background: camelot && keyColour(camelot) },
        onclick: () => seek(start),
      },
      key ?? "No key",
    ),
  );
  return Object.assign(h("div.spans", { role: "group", "aria-label": "Key timeline" }, buttons, head), {
    follow(time) {
      head.style.left = `${Math.min((100 * time) / spans.at(-1).end, 100)}%`;
      spans.forEach(({ start, end }, i) => (buttons[i].ariaCurrent = start <= time && time < end));
    },
  });
}

async function askKey({ id }, now) {
  const all = Object.fromEntries((await get("/api/keys")).map(({ key, camelot }) => [key, `${key} (${camelot})`]));
  const before = now.key_origin === "user" ? (now.key ?? "none") : "";
  const set = (key) => request(key ? "PUT" : "DELETE", documentAddress(id, "key"), key ? { key } : undefined);
  const choice = select({ "": "As tagged or detected", none: "No key", ...all }, before, { name: "key" });
  ask("Set the key", field("Key", choice), "Save", ({ key }) => set(key).then(changeOf).then(recorded("Saved.")));
}
