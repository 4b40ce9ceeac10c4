// What the visitor of a guest link sees: its password first if it has one, and then a grid.

import { get, post } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { clock, count, joined, moment } from "../core/format.js";
import { icon } from "../core/icons.js";
import { isPicture, layout } from "../grid/layout.js";
import { button, field, form, heading } from "../ui/controls.js";
import { empty } from "../ui/states.js";
import { addressOf, base } from "./link.js";
import { viewer } from "./viewer.js";

const PAGE_SIZE = 1000;
const main = document.querySelector("main");

async function load() {
  try {
    const visit = await get(`${base}/documents`, { limit: PAGE_SIZE });
    for (let offset = PAGE_SIZE; offset < visit.total; offset += PAGE_SIZE)
      visit.documents.push(...(await get(`${base}/documents`, { limit: PAGE_SIZE, offset })).documents);
    show(visit);
  } catch (error) {
    if (error.status === undefined) throw error;
    if (error.status === 403) return askPassword();
    fill(main, empty("warning", "This cannot be shown", error.message, button("Try again", load)));
  }
}

function askPassword() {
  const problem = h("p.problem", { role: "alert" });
  const input = h("input", { name: "password", type: "password", required: true, autocomplete: "current-password" });
  const unlock = (values) => post(`${base}/unlock`, values).then(load, (error) => fill(problem, error.message));
  fill(
    main,
    form(
      "form.stack.lock",
      unlock,
      h("h1", "Shared with you"),
      field("Password", input, "Whoever sent you this link knows it."),
      problem,
      button("Open", null, { type: "submit", primary: true }),
    ),
  );
  input.focus();
}

function show({ name, expires, documents }) {
  document.title = name || "Shared with you";
  const tiles = documents.map(tile);
  const grid = h("ul.gallery", { "aria-label": "Shared items" }, tiles);
  fill(
    main,
    heading(
      document.title,
      joined(count(documents.length, "item"), `This link works until ${moment(expires)}`),
      documents.length > 0 && button("Download all", `${base}/archive.zip`, { symbol: "download", primary: true }),
    ),
    documents.length ? grid : empty("photo", "Nothing here at present", "Ask whoever sent you this link."),
  );
  let width;
  new ResizeObserver(() => width !== grid.clientWidth && arrange(grid, documents, (width = grid.clientWidth))).observe(
    main,
  );
  const open = viewer(documents, (index) => tiles[index].firstChild.focus());
  grid.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    open(tiles.indexOf(link.parentNode));
  });
}

function arrange(grid, documents, across) {
  const { boxes, height } = layout(documents, across);
  grid.style.height = `${height}px`;
  boxes.forEach((box, index) => {
    for (const side of ["left", "top", "width", "height"]) grid.children[index].style[side] = `${box[side]}px`;
  });
}

function tile(hit) {
  const symbol = icon({ audio: "music", text: "text" }[hit.kind] ?? "photo");
  const link = (...content) => h("a", { href: `#${hit.id}` }, content);
  const length = hit.duration && h("span.time", clock(hit.duration));
  if (!isPicture(hit)) return h("li.line", link(symbol, h("strong", hit.name), length));
  const picture = h("img", { loading: "lazy", alt: hit.name, src: hit.thumbnail && addressOf(hit.id, "thumbnail") });
  return h("li", link(picture, hit.kind === "video" && h("span.badge", icon("play"), length)));
}

load();
