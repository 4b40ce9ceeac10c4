// What People shows of faces: what is missing, the closest call, and the groups without a name.

import { address, get, post, put } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { count } from "../core/format.js";
import { changed, navigate } from "../core/router.js";
import { button, card, cards, menuButton, panel } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { done, recorded } from "../ui/journal.js";
import { empty, notice } from "../ui/states.js";
import { groupAddress, portraitOf, say } from "./actions.js";

const GROUPS = 48;

const skipped = new Set(); // until the page is loaded again

const groupCard = ({ id, faces, documents }, title) =>
  card(groupAddress(id), portraitOf(faces[0]), title, count(documents, "item"));

/** The visitor's groups, and the parts of People that tell of them. */
export async function faceOverview(parameters, signal) {
  const [limit, singles] = [Number(parameters.get("groups")) || GROUPS, parameters.has("singles")];
  const [status, groups, questions] = await Promise.all([
    get("/api/faces/status", {}, signal),
    get("/api/faces", { sample: 1, limit: limit + 1, singles }, signal),
    get("/api/faces/questions", { limit: skipped.size + 10 }, signal),
  ]);
  const unnamed = groups.filter(({ name }) => name === null);
  const more = (label, values) => button(label, () => navigate(changed(values), { replace: true, inPlace: true }));
  const strangers = h(
    "section.portraits",
    h("h2.between", "Who are these?"),
    cards(
      "Groups without a name",
      unnamed.slice(0, limit).map((group) => groupCard(group, "Add a name")),
    ),
    unnamed.length > limit
      ? more("Show more", { groups: limit + 4 * GROUPS })
      : !singles && more("Show single faces too", { singles: "on" }),
  );
  return {
    groups,
    menu: menuButton("Face settings", () => settings(status)),
    remark: remark(status),
    question: closestCall(questions),
    strangers: status.faces > 0 && (unnamed.length > 0 || !singles) && strangers,
  };
}

function remark({ enabled, missing, waiting }) {
  if (!enabled) return notice(["Faces are switched off for your photos. ", button("Switch them on", switchOn)]);
  if (missing) return notice(missing, "warning");
  return waiting > 0 && notice(`Not searched for faces yet: ${count(waiting, "item")}. A full scan does that.`);
}

const switchOn = () => put("/api/faces/status", { enabled: true }).then(() => done("Faces are being looked for."));

const askSwitchOff = () =>
  ask(
    "Switch faces off?",
    h("p", "This deletes the faces found in your photos, and their automatic matches. Confirmed names stay."),
    "Switch off",
    () => put("/api/faces/status", { enabled: false }).then(() => done("Your faces are deleted.")),
  );

const settings = ({ enabled }) =>
  enabled
    ? [
        ["person", "Hidden strangers", address("/people", { show: "hidden" })],
        ["refresh", "Group all faces anew", () => post("/api/faces/regroup").then(() => done("Grouped anew."))],
        ["close", "Switch faces off", askSwitchOff],
      ]
    : [["check", "Switch faces on", switchOn]];

function closestCall(questions) {
  const place = h("div.page");
  const key = ({ one, other }) => `${one.id} ${other.id}`;
  const show = () => {
    const next = questions.find((question) => !skipped.has(key(question)));
    return fill(place, next && question(next, () => (skipped.add(key(next)), show())));
  };
  return show();
}

function question({ one, other }, skip) {
  const side = ({ id, name, size, faces }) =>
    h("a", { href: groupAddress(id) }, h("span", faces.map(portraitOf)), name ?? count(size, "face"));
  const yes = () => say("merge", [one.id, other.id]).then(recorded(one.name ? `That is ${one.name}.` : "Merged."));
  const no = () => post("/api/faces/separate", { one: one.id, other: other.id }).then(recorded("Kept apart."));
  return panel(
    "Is this the same person?",
    h("div.sides", side(one), side(other)),
    h("div.actions", button("Yes", yes, { primary: true }), button("No", no), button("Not sure", skip)),
  );
}

export async function hiddenStrangers(signal) {
  const groups = await get("/api/faces", { hidden: true, sample: 1 }, signal);
  const items = groups.map((group) => groupCard(group, "Hidden"));
  return items.length
    ? h("div.portraits", cards("Hidden strangers", items))
    : empty("person", "Nobody is hidden", "Open a group without a name to hide it.");
}
