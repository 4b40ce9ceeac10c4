// The visitor's own menu, and what is shown when they are not signed in.

import { h } from "../core/dom.js";
import { on } from "../core/events.js";
import { button, field, form, menuButton } from "./controls.js";

const THEMES = { "": "Follow the system", light: "Light theme", dark: "Dark theme" };

function setTheme(theme) {
  document.documentElement.dataset.theme = localStorage.theme = theme;
}

export function accountButton() {
  setTheme(localStorage.theme ?? "");
  on("signed-out", signIn);
  const themes = () => Object.entries(THEMES).map(([theme, label]) => [localStorage.theme === theme ? "check" : "blank", label, () => setTheme(theme)]);
  return menuButton("Account", themes, "person");
}

function signIn() {
  const submit = ({ token }) => location.assign(`/?token=${encodeURIComponent(token.trim())}`);
  const token = h("input", { name: "token", type: "password", required: true });
  const hint = "Or open the address that ‘humlens serve’ printed. ‘humlens token’ prints a new token.";
  document.body.replaceChildren(
    h("main.gate", form("form.stack.panel", submit, h("h1", "Sign in to Humlens"), field("Token", token, hint), button("Sign in", null, { type: "submit", primary: true }))),
  );
}
