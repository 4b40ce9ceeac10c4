// One document, over the view that it was chosen in.

import { askForget, keepEntry, queueEntry } from "../annotate/actions.js";
import { FAVOURITES, askCollection, collect, collectionWord, uncollect } from "../annotate/collections.js";
import { shareEntries } from "../annotate/sharing.js";
import { askTrash } from "../annotate/tidying.js";
import { documentAddress } from "../core/api.js";
import { fill, h, keepingTyped, keyIsTaken } from "../core/dom.js";
import { on } from "../core/events.js";
import { titleOf } from "../core/format.js";
import { searchAddress } from "../core/query.js";
import { navigate } from "../core/router.js";
import { current as grid } from "../grid/grid.js";
import { isPicture } from "../grid/layout.js";
import { iconButton, menuButton } from "../ui/controls.js";
import { empty, failure } from "../ui/states.js";
import { described, details } from "./details.js";
import { photoStage } from "./photo.js";
import { soundStage } from "./sound.js";
import { textStage } from "./text.js";
import { videoStage } from "./video.js";

const STAGES = { photo: photoStage, video: videoStage, audio: soundStage, text: textStage };

const hiddenStage = () => ({
  element: h("div.stage", empty("shield", "Only its details are shared", "To see or hear it, ask its owner.")),
});

const close = () => (history.state?.behind ? history.back() : navigate("/", { replace: true }));

export async function open(overlay, id, signal) {
  const { behind } = history.state ?? {};
  const index = grid && behind ? history.state.index : undefined;
  const returned = () => index != null && location.pathname + location.search === behind && grid?.reveal(index);
  signal.addEventListener("abort", () => queueMicrotask(returned));
  const keys = { Escape: close };
  const onkeydown = (event) => {
    if (
      !keys[event.key] ||
      keyIsTaken(event) ||
      event.ctrlKey ||
      event.metaKey ||
      (event.key !== "Escape" && event.target.matches("video"))
    )
      return;
    event.preventDefault();
    keys[event.key]();
  };
  addEventListener("keydown", onkeydown, { signal });
  const [left, right] = [
    ["left", "Previous", -1],
    ["right", "Next", 1],
  ].map(([symbol, label, step]) => {
    const go = async () => {
      const hit = await grid.results.at(index + step);
      if (hit) navigate(`/documents/${hit.id}`, { replace: true, index: index + step });
    };
    if (index == null || index + step < 0 || index + step >= grid.results.total) return null;
    keys[`Arrow${step < 0 ? "Left" : "Right"}`] = go;
    const arrow = iconButton(symbol, label, go, { "data-key": label });
    arrow.classList.add("step", symbol);
    return arrow;
  });
  const back = iconButton("back", "Back", close, { "data-key": "back" });
  try {
    const [shown, listed] = await Promise.all([described(id, signal), index != null && grid.results.at(index)]);
    if (signal.aborted) return;
    const hit = listed?.id === id ? listed : null; // the hits may have changed since the address was made
    const swiped = (step) => keys[step < 0 ? "ArrowLeft" : "ArrowRight"]?.();
    const stage = (shown.access.content === "view" ? STAGES[shown.kind] : hiddenStage)(shown, signal, { hit, swiped });
    const why = hit && grid.options.why && (() => grid.options.why(hit));
    const [tools, aside] = [h("div.actions"), h("aside.details", { "aria-label": "Details" })];
    const viewer = h(
      "main.viewer",
      { tabindex: -1 },
      h("div.scene", h("div.bar", back, tools), stage.element, left, right),
      aside,
    );
    const draw = (now) =>
      keepingFocus(overlay, () => {
        document.title = `${titleOf(now)} · Humlens`;
        fill(tools, toolbar(now, stage, viewer, keys));
        keepingTyped(aside, () => fill(aside, details(now, why, signal)));
        stage.update?.(now);
      });
    draw(shown);
    viewer.classList.toggle("bare", localStorage.details === "hidden");
    keepingFocus(overlay, () => fill(overlay, viewer));
    Object.assign(keys, stage.keys);
    on("changed", () => described(id, signal).then(draw, () => {}), signal);
  } catch (error) {
    if (error.status === undefined) throw error;
    fill(
      overlay,
      h(
        "main.viewer.bare",
        h(
          "div.scene",
          h("div.bar", back),
          failure(error, () => navigate(location.pathname, { index })),
          left,
          right,
        ),
      ),
    );
  }
}

/** Focus returns to the control with the same `data-key`, or else to the viewer. */
function keepingFocus(overlay, redraw) {
  const key = document.activeElement.dataset.key;
  redraw();
  if (overlay.contains(document.activeElement) || document.activeElement.closest("dialog")) return;
  (overlay.querySelector(`[data-key="${CSS.escape(key)}"]`) ?? overlay.firstChild)?.focus({ preventScroll: true });
}

function toolbar(shown, stage, viewer, keys) {
  const loved = shown.collections.includes(FAVOURITES);
  keys.f = () => (loved ? uncollect : collect)(FAVOURITES, [shown]);
  keys.i = () => (localStorage.details = viewer.classList.toggle("bare") ? "hidden" : "shown");
  const more = () => [
    ["album", `Add to ${collectionWord([shown])}`, () => askCollection([shown])],
    queueEntry([shown]),
    ...(shown.access.own ? shareEntries({ documents: [shown.id] }) : []),
    shown.access.content === "view" && [
      "download",
      "Download",
      documentAddress(shown.id, "content"),
      { download: shown.name },
    ],
    shown.access.own && keepEntry([shown], shown.state === "always on line"),
    shown.access.own && ["minus", "Forget", () => askForget([shown], close)],
    shown.access.own && ["trash", "Move to the trash", () => askTrash([shown], close)],
  ];
  return [
    stage.tools,
    isPicture(shown) &&
      shown.thumbnail &&
      iconButton("similar", "More like this", searchAddress("", { like: stage.example ?? shown.id })),
    iconButton("heart", "Favourite", keys.f, { "aria-pressed": loved, "data-key": "favourite" }),
    iconButton("info", "Details", keys.i, { "data-key": "details" }),
    menuButton("More actions", more),
  ];
}
