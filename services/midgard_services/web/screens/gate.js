// Signing up and logging in.

import { link } from "../core/api.js";
import { h } from "../core/dom.js";
import { logIn, signUp } from "../core/game.js";
import { field, form, order, submitButton } from "../ui/controls.js";
import { note } from "../ui/parts.js";
import { present } from "../ui/present.js";
import { publishingNote } from "../ui/proofs.js";
import { panorama } from "./village/scenery.js";

export function showJoin(stage) {
  showGate(stage, "Claim your land", () => [
    credentials(signUp, "Found my village", { autocomplete: "new-password", minlength: 8 }),
    note("Your name is public. A password has 8 characters or more."),
    publishingNote(),
    note("Been here before? ", h("a", { href: "#login" }, "Log in")),
  ]);
}

export function showLogin(stage) {
  showGate(stage, "Welcome back", () => [
    credentials(logIn, "Enter the hall", { autocomplete: "current-password" }),
    note("New to Midgard? ", h("a", { href: "#join" }, "Claim your land")),
  ]);
}

function showGate(stage, heading, content) {
  const landless = () => [
    note("You have no village in this world yet."),
    order("Found my village", "join_world", {}, { class: "primary" }),
  ];
  const draw = () => [
    panorama(),
    h("section.card", h("h2", heading), link.token ? landless() : content()),
  ];
  stage.root.classList.add("gate");
  present(stage, { draw });
}

function credentials(enter, label, password) {
  return form(
    { class: "stack", submit: (values) => enter(values.name, values.password) },
    field("Name", "name", { maxlength: 40, autocomplete: "username" }),
    field("Password", "password", { type: "password", maxlength: 256, ...password }),
    submitButton(label),
  );
}
