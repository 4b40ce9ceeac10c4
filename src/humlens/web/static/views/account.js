// The visitor's password, sessions and tokens, and for an administrator the household's users and groups.

import { address, get, patch, post, put, remove } from "../core/api.js";
import { h } from "../core/dom.js";
import { emit } from "../core/events.js";
import { joined, moment } from "../core/format.js";
import { icon } from "../core/icons.js";
import { button, chip, field, heading, iconButton, menuButton, panel, row, rows, select } from "../ui/controls.js";
import { ask, showSecret, suggesting } from "../ui/dialog.js";
import { done } from "../ui/journal.js";
import { passwordField } from "../ui/password.js";

const PURPOSES = { api: "API token", session: "Browser", serve: "The address that ‘humlens serve’ printed" };

const input = (name, attributes) => h("input", { name, required: true, ...attributes });
const newPassword = () => passwordField("New password");

export default async function account(parameters, signal) {
  const [me, tokens, users, groups] = await Promise.all(
    ["session", "tokens", "users", "groups"].map((name) => get(`/api/${name}`, {}, signal)),
  );
  const removed = me.administrator ? await get("/api/users", { removed: true }, signal) : [];
  const password = me.password
    ? `You sign in as ${me.name}, with your password.`
    : `Set one to sign in as ${me.name} on other devices.`;
  return {
    title: "Account",
    content: h(
      "div.page",
      heading(me.name, joined(me.administrator && "Administrator", me.groups)),
      panel(
        "Password",
        h("p.muted", password),
        button(me.password ? "Change the password" : "Set a password", () => askPassword(me)),
      ),
      me.administrator && [usersPanel(users, removed, me), groupsPanel(groups, users)],
      panel(
        "Sessions and tokens",
        rows("Sessions and tokens", tokens.map(tokenRow)),
        button("New API token", askToken, { symbol: "plus" }),
      ),
    ),
  };
}

function askPassword({ password }, user) {
  const current =
    !user &&
    password &&
    field("Current password", input("current", { type: "password", autocomplete: "current-password" }));
  ask(user ? `Password of ${user}` : "Your password", [current, newPassword()], "Save", (values) =>
    put("/api/password", { ...values, user }).then(() => done("The password is set.")),
  );
}

function tokenRow({ id, purpose, name, created, expires, current }) {
  const title = current && purpose === "session" ? "This browser" : (purpose !== "serve" && name) || PURPOSES[purpose];
  const revoke = () =>
    ask(`End ${title}?`, h("p", "Whatever signs in with it is shut out at once."), "End it", () =>
      remove(`/api/tokens/${id}`).then(() => done("Ended.")),
    );
  const about = [
    current && purpose === "session" && name,
    joined(`Since ${moment(created)}`, expires && `until ${moment(expires)}`),
  ];
  return row(
    icon(purpose === "api" ? "code" : "shield"),
    title,
    about,
    !current && iconButton("trash", `End ${title}`, revoke),
  );
}

const askToken = () =>
  ask("New API token", field("What it is for", input("name")), "Make the token", async (values) => {
    const { token } = await post("/api/tokens", values);
    emit("changed");
    showSecret("API token", token, "Copy it now: it is shown only this once. Send it as ‘Authorization: Bearer …’.");
  });

const restoreUser = (name) => post(address("/api/users/restore", { name }));

const removeUser = (name) =>
  ask(
    `Remove ${name}?`,
    h("p", "They are signed out, and what they share is suspended. Nothing is deleted, and you can restore them here."),
    "Remove",
    () => remove("/api/users", { name }).then(() => done(`Removed ${name}.`, () => restoreUser(name))),
  );

const removedRow = ({ name }) =>
  row(
    icon("minus"),
    name,
    ["Removed"],
    button("Restore", () => restoreUser(name).then(() => done(`Restored ${name}.`)), {
      "aria-label": `Restore ${name}`,
    }),
  );

function usersPanel(users, removed, me) {
  const entries =
    ({ name, administrator }) =>
    () => [
      [
        "pen",
        "Rename",
        () =>
          ask("Rename", field("Name", input("new_name", { value: name })), "Rename", (values) =>
            patch("/api/users", { name, ...values }).then(() => done("Renamed.")),
          ),
      ],
      name !== me.name && ["shield", "Set their password", () => askPassword(me, name)],
      name !== me.name && [
        "star",
        administrator ? "Make an ordinary user" : "Make an administrator",
        () => patch("/api/users", { name, administrator: !administrator }).then(() => done("Saved.")),
      ],
      name !== me.name && ["trash", "Remove", () => removeUser(name)],
    ];
  const items = users.map((user) =>
    row(
      icon("person"),
      user.name,
      [user.administrator && "Administrator"],
      menuButton(`Manage ${user.name}`, entries(user)),
    ),
  );
  const add = () =>
    ask("Add a user", [field("Name", input("name")), newPassword()], "Add", (values) =>
      post("/api/users", values).then(() => done(`Added ${values.name}.`)),
    );
  return panel(
    "Users",
    rows("Users", [...items, ...removed.map(removedRow)]),
    button("Add a user", add, { symbol: "plus" }),
  );
}

function groupsPanel(groups, users) {
  const join = (name, user) => post("/api/groups/members", { name, users: [user] });
  const leave = (name, user) => () =>
    remove("/api/groups/members", { name, user }).then(() => done(`${user} has left ${name}.`, () => join(name, user)));
  const discard = (name) => () =>
    ask(
      `Delete ${name}?`,
      h("p", "Its shares end. What was hidden from it stays hidden from its members and from guests."),
      "Delete",
      () => remove("/api/groups", { name }).then(() => done("Deleted.")),
    );
  const items = groups.map(({ name, members }) =>
    row(
      icon("people"),
      name,
      [
        h(
          "span.chips",
          members.map((user) => chip(user, { onremove: leave(name, user) })),
        ),
      ],
      iconButton("trash", `Delete ${name}`, discard(name)),
    ),
  );
  const inputs = () => [
    field(
      "Group",
      suggesting(
        { name: "name" },
        groups.map(({ name }) => name),
      ),
      "Choose one, or type a new name.",
    ),
    field("User", select(Object.fromEntries(users.map(({ name }) => [name, name])), null, { name: "user" })),
  ];
  const add = () =>
    ask("Put a user in a group", inputs(), "Save", ({ name, user }) => join(name, user).then(() => done("Saved.")));
  return panel(
    "Groups",
    items.length ? rows("Groups", items) : h("p.muted", "Sharing with a group reaches all its members."),
    button("Put a user in a group", add, { symbol: "plus" }),
  );
}
