// The visitor's own menu, and what is shown when they are not signed in.

import { post, remove, request } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { on } from "../core/events.js";
import { visitor } from "../core/session.js";
import { player } from "../music/player.js";
import { forgetExamples } from "../search/examples.js";
import { button, field, form, menuButton } from "./controls.js";

const THEMES = { "": "Follow the system", light: "Light theme", dark: "Dark theme" };
const WRONG_TOKEN = "That token is wrong, or has ended. Each start of ‘humlens serve’ prints a new one.";
const cameWithWrongToken = location.hash === "#wrong-token";

function setTheme(theme) {
  document.documentElement.dataset.theme = localStorage.theme = theme;
}

export function accountButton() {
  setTheme(localStorage.theme ?? "");
  on("signed-out", signIn);
  const entries = () => [
    ["person", "Your account", "/account"],
    ...Object.entries(THEMES).map(([theme, label]) => [
      localStorage.theme === theme ? "check" : "blank",
      label,
      () => setTheme(theme),
    ]),
    ["back", "Sign out", signOut],
  ];
  const control = menuButton("Account", entries, "person");
  visitor.then(({ name }) => (fill(control, h("strong", [...name][0].toUpperCase())).title = name));
  return control;
}

async function signOut() {
  await Promise.all([remove("/api/session"), forgetExamples()]);
  location.assign("/");
}

/** The address stays, so that signing in leads to what was asked for. */
function signIn() {
  if (document.querySelector(".gate")) return;
  player.close();
  const problem = h("p.problem", { role: "alert" });
  const byPassword = (values) =>
    post("/api/session", values).then(
      () => location.reload(),
      (error) => fill(problem, error.message),
    );
  const tokenProblem = h("p.problem", { role: "alert" });
  const byToken = async ({ token }) => {
    const typed = encodeURIComponent(token.trim());
    const headers = { Authorization: `Bearer ${typed}` };
    try {
      await request("GET", "/api/session", undefined, { headers });
      location.assign(`/?token=${typed}`);
    } catch (error) {
      fill(tokenProblem, error.status === 401 ? WRONG_TOKEN : error.message);
    }
  };
  if (cameWithWrongToken) fill(problem, WRONG_TOKEN);
  const name = h("input", { name: "name", required: true, autocomplete: "username", autocapitalize: "off" });
  const hint =
    "Open the address that ‘humlens serve’ printed, or paste what ‘humlens token’ prints. Then set a password under Your account.";
  const gate = h(
    "div.panel",
    h("img", { src: "/static/logo.svg", alt: "", width: 48 }),
    h("h1", "Sign in to Humlens"),
    form(
      "form.stack",
      byPassword,
      field("Name", name),
      field(
        "Password",
        h("input", { name: "password", type: "password", required: true, autocomplete: "current-password" }),
      ),
      problem,
      button("Sign in", null, { type: "submit", primary: true }),
    ),
    h(
      "details",
      h("summary.muted", "Without a password"),
      form(
        "form.stack",
        byToken,
        field("Token", h("input", { name: "token", required: true, autocomplete: "off" }), hint),
        tokenProblem,
        button("Use the token", null, { type: "submit" }),
      ),
    ),
  );
  document.documentElement.classList.remove("viewing");
  fill(document.body, h("main.gate", gate));
  name.focus();
}
