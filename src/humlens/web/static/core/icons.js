// Line icons on a grid of 24.

import { s } from "./dom.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const FRAME = "M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2";
const TRAY = "M4 16v2a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-2";

const PATHS = {
  album: "M9 8h10a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2H9a2 2 0 0 1-2-2v-9a2 2 0 0 1 2-2M3 16V6a2 2 0 0 1 2-2h11M7 18l4-4 6 7",
  back: "M20 12H5M11 5l-7 7 7 7",
  blank: "",
  box: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  calendar: `${FRAME}M4 10h16M8 2v4M16 2v4`,
  camera: `M3 9a2 2 0 0 1 2-2h2l2-3h6l2 3h2a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z${ring(12, 13, 3.5)}`,
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  code: "M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
  copy: "M9 9h11v11H9zM15 5V4H4v11h1",
  disk: `M3 14l3-9h12l3 9v5H3zM3 14h18M7 16.5h.01`,
  down: "M6 9l6 6 6-6",
  download: `${TRAY}M12 4v11M7 10l5 5 5-5`,
  filter: "M4 6h16M7 12h10M10 18h4",
  folder: "M3 7a2 2 0 0 1 2-2h4l2 2.5h8a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
  heart: "M12 20C6 16 3 12.5 3 9a4.6 4.6 0 0 1 9-1.5A4.6 4.6 0 0 1 21 9c0 3.5-3 7-9 11z",
  info: `${ring(12, 12, 9)}M12 11v5M12 8h.01`,
  layers: "M12 4l9 5-9 5-9-5zM3 14.5l9 5 9-5",
  left: "M15 5l-7 7 7 7",
  link: "M10 14l4-4M11 6.5l1.5-1.5a4.5 4.5 0 0 1 6.5 6.5L17.5 13M13 17.5L11.5 19A4.5 4.5 0 0 1 5 12.5L6.5 11",
  map: "M4 4h7v7H4zM13 4h7v7h-7zM4 13h7v7H4zM13 13h7v7h-7z",
  menu: "M4 7h16M4 12h16M4 17h16",
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21",
  minus: "M5 12h14",
  more: `${ring(12, 5, 1)}${ring(12, 12, 1)}${ring(12, 19, 1)}`,
  music: `M9 18V6l11-2v12${ring(6.5, 18, 2.5)}${ring(17.5, 16, 2.5)}`,
  next: "M6 6l9 6-9 6zM18 6v12",
  no: "M7 4v10l4 7c2 0 3-1.5 2.5-3.5L13 15h5.5a2 2 0 0 0 2-2.4l-1.3-7A2 2 0 0 0 17.2 4H3v10h4",
  offline: "M4 4l16 16M8 8.5A5 5 0 0 0 8 18h9M11 6.2A6 6 0 0 1 18 11a3.6 3.6 0 0 1 2.6 5",
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
  pen: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  people: `${ring(9, 8, 3.5)}M2.5 20a6.5 6.5 0 0 1 13 0M16 4.8a3.5 3.5 0 0 1 0 6.4M18 14.5a6.5 6.5 0 0 1 3.5 5.5`,
  person: `${ring(12, 8, 4)}M4.5 20.5a7.5 6.5 0 0 1 15 0`,
  photo: `${FRAME}M4 16l5-5 9 9M14 15l2-2 4 4${ring(15.5, 8.5, 1)}`,
  place: `M12 21c-4.5-4.5-7-8-7-11a7 7 0 0 1 14 0c0 3-2.5 6.5-7 11z${ring(12, 10, 2.5)}`,
  play: "M8 5l11 7-11 7z",
  plus: "M12 5v14M5 12h14",
  previous: "M18 6l-9 6 9 6zM6 6v12",
  queue: "M4 6h14M4 11h14M4 16h7M15 15l6 3-6 3z",
  refresh: "M20 4v5h-5M19.5 9A8 8 0 1 0 20 13",
  right: "M9 5l7 7-7 7",
  search: `${ring(11, 11, 6.5)}M16 16l4.5 4.5`,
  share: `${ring(6, 12, 2.5)}${ring(18, 6, 2.5)}${ring(18, 18, 2.5)}M8.3 11l7.4-4M8.3 13l7.4 4`,
  shuffle: "M3 7h3c5 0 6 10 11 10h4M3 17h3c5 0 6-10 11-10h4M18 4l3 3-3 3M18 14l3 3-3 3",
  similar: "M10 4l1.8 5.2L17 11l-5.2 1.8L10 18l-1.8-5.2L3 11l5.2-1.8zM19 3v4M17 5h4M18 16v4M16 18h4",
  star: "M12 3.5l2.7 5.6 6 .8-4.4 4.2 1.1 6L12 17.2l-5.4 2.9 1.1-6L3.3 9.9l6-.8z",
  stop: "M7 7h10v10H7z",
  tag: "M4 4h8l9 9-8 8-9-9zM8.5 8.5h.01",
  text: "M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h6",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  undo: "M8 5L4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11h-4",
  up: "M6 15l6-6 6 6",
  upload: `${TRAY}M12 15V4M7 9l5-5 5 5`,
  warning: "M12 4l9.5 16h-19zM12 10v4M12 17h.01",
  wheel: `${ring(12, 12, 9)}${ring(12, 12, 3.5)}M12 3v5.5M12 15.5V21M3 12h5.5M15.5 12H21`,
  yes: "M7 20V10l4-7c2 0 3 1.5 2.5 3.5L13 9h5.5a2 2 0 0 1 2 2.4l-1.3 7a2 2 0 0 1-2 1.6H3V10h4",
};

export const icon = (name) =>
  s(`svg.icon.icon-${name}`, { viewBox: "0 0 24 24", "aria-hidden": true }, s("path", { d: PATHS[name] }));
