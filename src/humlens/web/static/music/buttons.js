// Playing a whole list.

import { button } from "../ui/controls.js";
import { player, shuffled } from "./player.js";

const MOST = 2000;

export function playButtons(results) {
  const tracks = async () =>
    (await results.range(0, Math.min(results.total, MOST))).filter((hit) => hit.kind === "audio" && hit.confident);
  const play = (order) => async () => player.playAll(order(await tracks()));
  return [
    button(
      "Play",
      play((hits) => hits),
      { symbol: "play", primary: true },
    ),
    button("Shuffle", play(shuffled), { symbol: "shuffle" }),
  ];
}
