// Signing up, logging in, and recovering an account.
import { keepToken, link, request } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { adoptToken, game, isOver } from "../../core/game.js";
import { act, field, form, submitButton } from "../../ui/controls.js";
import { note, warning } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { publishingNote } from "../../ui/proofs.js";
import { NEW_PASSWORD, PASSWORD, showRecoveryCode } from "../account/security.js";
import { panorama } from "../village/scenery.js";

const nameField = () => field("Name", "name", { maxlength: 200, autocomplete: "username" });

export function showJoin(stage) {
  const submit = async ({ invitation, ...account }) => {
    const { token } = await signIn("/v1/accounts", account);
    keepToken(token);
    await join({ invitation }).finally(() => adoptToken(token));
  };
  showGate(stage, "Claim your land", () => [
    closure() ?? [
      form(
        { class: "stack", submit },
        nameField(),
        field("Password", "password", NEW_PASSWORD),
        invitationField(stage),
        submitButton("Found my village"),
      ),
      note("Your name is public. A password has 8 characters or more."),
      publishingNote(),
    ],
    note("Been here before? ", h("a", { href: "#login" }, "Log in")),
  ]);
}

export function showLogin(stage) {
  const submit = (values) => enter("/v1/tokens", values);
  showGate(stage, "Welcome back", () => [
    form(
      { class: "stack", submit },
      nameField(),
      field("Password", "password", PASSWORD),
      submitButton("Enter the hall"),
    ),
    note("New to Midgard? ", h("a", { href: "#join" }, "Claim your land")),
    note(h("a", { href: "#recover" }, "I have lost my password")),
  ]);
}

export function showRecovery(stage) {
  const submit = (values) => enter("/v1/recoveries", values);
  showGate(stage, "A new password", () => [
    form(
      { class: "stack", submit },
      nameField(),
      field("Recovery code", "recovery_code", { maxlength: 100 }),
      field("New password", "password", NEW_PASSWORD),
      submitButton("Set the password"),
    ),
    note(
      "You were shown the code when you signed up. Without it, only the server's operator can help.",
    ),
  ]);
}

async function signIn(path, body) {
  const { token, recovery_code, under_reset } = await request("POST", path, { body });
  if (recovery_code) {
    // Kept for the next visit even if the tab is closed on the code, but not yet played with.
    localStorage.setItem("token", token);
    await showRecoveryCode(recovery_code);
  }
  return { token, under_reset };
}

async function enter(path, body) {
  const { token, under_reset } = await signIn(path, body);
  await adoptToken(token);
  if (under_reset) location.hash = "account";
}

function join({ invitation }) {
  return act("join_world", { invitation: invitation?.trim() });
}

function closure() {
  if (isOver()) return warning("This round is over.");
  return game.world.registration === "closed" ? warning("This world takes no new players.") : null;
}

function invitationField({ query }) {
  return (
    game.world.registration === "invitation" &&
    field("Invitation code", "invitation", { value: query.invitation, maxlength: 64 })
  );
}

function showGate(stage, heading, content) {
  const landless = () => [
    note("You have no village in this world yet."),
    closure() ??
      form(
        { class: "stack", submit: join },
        invitationField(stage),
        submitButton("Found my village"),
      ),
  ];
  const draw = () => [
    panorama(),
    h(
      "section.card",
      { key: Boolean(link.token) },
      h("h2", heading),
      link.token ? landless() : content(),
    ),
  ];
  stage.root.classList.add("gate");
  present(stage, { draw });
}
