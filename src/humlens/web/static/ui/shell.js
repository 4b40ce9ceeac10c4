// What surrounds every view: the header, the navigation and the player.

import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { on } from "../core/events.js";
import { icon } from "../core/icons.js";
import { main, overlay, refresh } from "../core/router.js";
import { selectionBar } from "../grid/selection.js";
import { playerBar } from "../music/bar.js";
import { searchBox } from "../search/box.js";
import { accountButton } from "./account.js";
import { activityLink } from "./activity.js";
import { iconButton } from "./controls.js";
import "./journal.js"; // for its keys
import { toasts } from "./toasts.js";

const RETRY_SECONDS = 3;
const PLACES = {
  Browse: [
    ["photo", "Photos", "/"],
    ["heart", "Favourites", "/albums?name=favourites"],
    ["album", "Albums", "/albums"],
    ["folder", "Folders", "/folders"],
    ["music", "Music", "/music"],
  ],
  Explore: [
    ["people", "People", "/people"],
    ["tag", "Things and tags", "/tags"],
    ["place", "World map", "/places"],
    ["calendar", "Trips", "/trips"],
    ["map", "Similarity map", "/map"],
    ["wheel", "Keys", "/keys"],
  ],
  Manage: [
    ["disk", "Library", "/library"],
    ["upload", "Upload", "/upload"],
    ["share", "Sharing", "/sharing"],
    ["copy", "Duplicates", "/duplicates"],
    ["trash", "Trash and tidying", "/tidy"],
    ["undo", "History", "/history"],
    ["code", "SPARQL", "/console"],
  ],
};

export function shell() {
  const skip = h(
    "a.skip",
    { href: "#main", onclick: (event) => (event.preventDefault(), main.focus()) },
    "Skip to the content",
  );
  const header = h(
    "header.top",
    skip,
    iconButton("menu", "Menu", null, { popovertarget: "places" }),
    h("a.brand", { href: "/" }, h("img", { src: "/static/logo.svg", alt: "" }), "Humlens"),
    searchBox(),
    activityLink(),
    accountButton(),
  );
  document.body.append(
    h("div.app", header, selectionBar, navigation(), main),
    overlay,
    playerBar(),
    offlineBanner(),
    toasts,
  );
}

function navigation() {
  const groups = Object.entries(PLACES).map(([group, places]) => [
    h("p", group),
    h(
      "ul",
      places.map(([symbol, label, href]) => h("li", h("a.item", { href }, icon(symbol), label))),
    ),
  ]);
  const nav = h("nav.places", { id: "places", popover: "auto", "aria-label": "Main" }, groups);
  on("navigated", (url) => {
    nav.togglePopover(false);
    const links = [...nav.querySelectorAll("a")];
    const here =
      links.find((link) => link.href === url.href) ??
      links.find((link) => !link.search && link.pathname === url.pathname);
    for (const link of links) link.ariaCurrent = link === here ? "page" : null;
  });
  return nav;
}

/** Shown while the server cannot be reached, which is tried again until it can. */
function offlineBanner() {
  const advice = "No connection to Humlens. Check your network and that it is running. Trying again…";
  const banner = h("p.banner", { role: "alert", hidden: true }, icon("offline"), advice);
  setInterval(() => banner.hidden || get("/api/language").catch(() => {}), RETRY_SECONDS * 1000);
  on("connection", (reached) => {
    if (reached && !banner.hidden) refresh();
    banner.hidden = reached;
  });
  return banner;
}
