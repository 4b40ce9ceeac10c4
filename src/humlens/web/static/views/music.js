// Music by album, artist, playlist and track.

import { address, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, joined, roughly } from "../core/format.js";
import { term } from "../core/query.js";
import { Grid } from "../grid/grid.js";
import { Results } from "../grid/results.js";
import { playButtons } from "../music/buttons.js";
import { button, card, cards, cover, heading, tabs } from "../ui/controls.js";
import { empty } from "../ui/states.js";
import { shelves } from "./albums.js";

const PARTS = {
  Albums: "/music",
  Artists: "/music?show=artists",
  Playlists: "/music?show=playlists",
  Tracks: "/music?show=tracks",
};

const artistAddress = (artist) => address("/music", { artist });
const albumCard = (album) =>
  card(
    address("/music", { album: album.id }),
    cover(album.cover, "music"),
    album.title,
    joined(album.artist, album.year),
  );
const artistCard = (artist) =>
  card(artistAddress(artist.name), cover(artist.cover, "person"), artist.name, count(artist.tracks, "track"));

export default async function music(parameters, signal) {
  if (parameters.has("album")) return album(parameters.get("album"), signal);
  if (parameters.has("artist")) return artist(parameters.get("artist"), signal);
  const part = Object.keys(PARTS).find((name) => name.toLowerCase() === parameters.get("show")) ?? "Albums";
  const results = await Results.of({ q: "kind:audio" }, signal);
  if (!results.total) {
    const add = button("Add a folder", "/library", { primary: true });
    return {
      title: "Music",
      content: empty("music", "No music yet", "Add a folder with recordings, and they appear here.", add),
    };
  }
  return {
    title: "Music",
    content: [
      heading("Music", count(results.total, "track"), playButtons(results)),
      tabs("Music", PARTS, part),
      await listing(part, results, signal),
    ],
  };
}

async function listing(part, results, signal) {
  if (part === "Tracks") return new Grid(results, signal).element;
  const items = await {
    Albums: async () => (await get("/api/music/albums", {}, signal)).map(albumCard),
    Artists: async () => (await get("/api/music/artists", {}, signal)).map(artistCard),
    Playlists: async () => (await shelves(signal)).playlist,
  }[part]();
  const advice =
    part === "Playlists"
      ? "Select some tracks and choose “Add to playlist”, or save the queue."
      : "Your files' tags name none. Every recording is under Tracks.";
  return items.length
    ? cards(part, items)
    : empty("music", `No ${part.toLowerCase()}`, advice, button("Show the tracks", PARTS.Tracks));
}

async function album(id, signal) {
  const { album: about, tracks } = await get(`/api/music/albums/${encodeURIComponent(id)}`, {}, signal);
  const results = Results.from(tracks);
  const by = about.artist && h("a", { href: artistAddress(about.artist) }, about.artist);
  const head = heading(
    about.title,
    [by, by && " · ", joined(about.year, count(about.tracks, "track"), roughly(about.duration))],
    playButtons(results),
  );
  head.prepend(cover(about.cover, "music"));
  return { title: about.title, content: [head, new Grid(results, signal, { numbered: true }).element] };
}

async function artist(name, signal) {
  const [albums, results] = await Promise.all([
    get("/api/music/albums", { artist: name }, signal),
    Results.of({ q: term("artist", name) }, signal),
  ]);
  return {
    title: name,
    content: [
      heading(
        name,
        joined(albums.length && count(albums.length, "album"), count(results.total, "track")),
        results.total && playButtons(results),
      ),
      albums.length > 0 && cards("Albums", albums.map(albumCard)),
      results.total > 0 && [h("h2.group", "Tracks"), new Grid(results, signal).element],
    ],
  };
}
