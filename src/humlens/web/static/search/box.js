// The search field, and the other ways to begin a search: choosing, dropping or pasting a file.

import { h, keyIsTaken } from "../core/dom.js";
import { on } from "../core/events.js";
import { icon } from "../core/icons.js";
import { searchAddress } from "../core/query.js";
import { changed, navigate } from "../core/router.js";
import { form, iconButton } from "../ui/controls.js";
import { completion } from "./completion.js";
import { keepExample } from "./examples.js";

export function searchBox() {
  const input = h("input", {
    type: "search",
    name: "q",
    placeholder: matchMedia("(max-width: 800px)").matches ? "Search" : "Search, as in “beach last summer”",
    "aria-label": "Search",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  const submit = ({ q }) => {
    if (matchMedia("(pointer: coarse)").matches) input.blur(); // puts the keyboard away
    // Words narrow a search by example, but only while that example is on show: a refused one must not hold the field.
    const narrows = location.pathname === "/search" && document.querySelector("main .example");
    navigate(narrows ? changed({ q: q.trim() }) : searchAddress(q.trim()));
  };
  on("navigated", (url) => (input.value = url.searchParams.get("q") ?? ""));
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || keyIsTaken(event)) return;
    event.preventDefault();
    input.select();
    input.focus();
  });
  const chooser = h("input", {
    type: "file",
    hidden: true,
    onchange: () => searchBy(chooser.files[0]).then(() => (chooser.value = "")),
  });
  acceptFiles();
  const ways = [
    iconButton("camera", "Search by a picture", () => chooser.click()),
    iconButton("pen", "Search by sketch", "/sketch"),
    iconButton("microphone", "Search by humming", () => navigate("/hum", { record: true })),
  ];
  const box = form("form.search", submit, icon("search"), input, chooser, ways);
  box.role = "search";
  box.append(completion(input));
  return box;
}

async function searchBy(file) {
  if (file) await navigate(searchAddress("", { example: await keepExample({ file }) }));
}

function acceptFiles() {
  const hover = (over) => document.body.classList.toggle("dropping", over);
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files") && !event.defaultPrevented;
  addEventListener("dragover", (event) => (hover(carriesFiles(event)), carriesFiles(event) && event.preventDefault()));
  addEventListener("dragleave", (event) => event.relatedTarget || hover(false));
  addEventListener("drop", (event) => {
    hover(false);
    if (!carriesFiles(event)) return;
    event.preventDefault();
    searchBy(event.dataTransfer.files[0]);
  });
  addEventListener("paste", (event) => searchBy(event.clipboardData.files[0]));
}
