// The page's entry: which address shows which view. `routes/page.py` serves the page at the same addresses.

import { start } from "./core/router.js";
import { shell } from "./ui/shell.js";
import * as photos from "./views/photos.js";

shell();
const views = {
  "/": () => photos,
  "/search": () => import("./views/search.js"),
  "/albums": () => import("./views/albums.js"),
  "/folders": () => import("./views/folders.js"),
  "/map": () => import("./views/map.js"),
  "/places": () => import("./views/places.js"),
  "/trips": () => import("./views/trips.js"),
  "/music": () => import("./views/music.js"),
  "/sketch": () => import("./views/sketch.js"),
  "/hum": () => import("./views/hum.js"),
  "/keys": () => import("./views/keys.js"),
  "/people": () => import("./views/people.js"),
  "/tags": () => import("./views/tags.js"),
  "/upload": () => import("./views/upload.js"),
  "/sharing": () => import("./views/sharing.js"),
  "/history": () => import("./views/history.js"),
  "/console": () => import("./views/console.js"),
  "/account": () => import("./views/account.js"),
  "/library": () => import("./views/library.js"),
  "/tidy": () => import("./views/tidy.js"),
  "/duplicates": () => import("./views/duplicates.js"),
};
start(views, () => import("./viewer/viewer.js"));
