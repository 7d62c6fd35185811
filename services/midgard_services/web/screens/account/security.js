// An account's password, recovery code, sessions, data and deletion.
import { request } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { date } from "../../core/words.js";
import { button, field, form, submitButton } from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { download } from "../../ui/download.js";
import { card, entry, list, named, note, warning } from "../../ui/parts.js";
import { toast } from "../../ui/toast.js";

export const ME = "/v1/accounts/me";
export const PASSWORD = { type: "password", maxlength: 256, autocomplete: "current-password" };
export const NEW_PASSWORD = { ...PASSWORD, minlength: 8, autocomplete: "new-password" };

export function showRecoveryCode(code) {
  return ask({
    heading: "Keep this recovery code",
    content: [
      "It is the only way to set a new password if you lose yours, and it is never shown again.",
      h("p.secret", h("code", code)),
      h(
        "div",
        button("Save it as a file", () => download("midgard-recovery-code.txt", `${code}\n`)),
      ),
    ],
    agree: "I have kept it",
    refuse: null,
  });
}

/** Asks for the account's password, and sends it with any other fields of `content`. */
export function withPassword(method, path, { content, ...question }) {
  return ask({
    ...question,
    content: [content, field("Your password", "password", PASSWORD)].flat(),
    submit: (body) => request(method, `${ME}${path}`, { body }),
  });
}

export function passwordCard({ under_reset, has_recovery_code }, reload) {
  const change = async (body, sent) => {
    await request("PUT", `${ME}/password`, { body });
    sent.reset();
    toast("Your password is changed, and your other sessions have ended.");
    await reload();
  };
  const renew = async () => {
    const question = {
      heading: "Get a new recovery code?",
      content: "Any earlier code stops working.",
      agree: "Get the code",
    };
    const answer = await withPassword("POST", "/recovery-code", question);
    if (answer) await Promise.all([showRecoveryCode(answer.recovery_code), reload()]);
  };
  return card(
    "Password",
    under_reset && warning("Staff set your password, and know it. Choose a new one."),
    form(
      { class: "stack", submit: change },
      field("Old password", "old", PASSWORD),
      field("New password", "new", NEW_PASSWORD),
      submitButton("Change the password"),
    ),
    !has_recovery_code &&
      warning("You have no recovery code. Without one, a lost password cannot be replaced."),
    h("div.actions", button("New recovery code", renew)),
  );
}

export function sessionsCard(sessions, { sitters }, reload) {
  const line = ({ id, device, expires_at, current, sitter_id }) =>
    entry(
      "door",
      sitter_id
        ? ["Your sitter ", named(sitters.find((each) => each.id === sitter_id)?.name ?? "")]
        : named(device || "An unnamed program"),
      `Until ${date(expires_at)}`,
      current
        ? h("span.note", "This one")
        : button("End", () => request("DELETE", `${ME}/sessions/${id}`).then(reload)),
    );
  return card("Sessions", list(sessions, line));
}

export function dataCard({ deletes_at }, reload) {
  const save = async () =>
    download("midgard-account.json", JSON.stringify(await request("GET", `${ME}/data`), null, 2));
  const question = {
    heading: "Delete your account?",
    content:
      "After a waiting time, your name, mail and chat are erased in every world, and you can never play this account again. Until then you can change your mind here.",
    agree: "Delete my account",
  };
  return card(
    "Your data",
    deletes_at
      ? warning(`Your account will be deleted on ${date(deletes_at)}.`)
      : note("You can take all that the server keeps about you, as one file."),
    h(
      "div.actions",
      button("Download my data", save),
      deletes_at
        ? button("Keep my account", () => request("DELETE", `${ME}/deletion`).then(reload))
        : button("Delete my account", () =>
            withPassword("PUT", "/deletion", question).then(reload),
          ),
    ),
  );
}
