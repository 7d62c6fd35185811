// An analyst's or an operator's token. It is kept apart from the player's, for this tab alone.

import { link, request, worldPath } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { button, field, form, submitButton } from "../../ui/controls.js";
import { card, note } from "../../ui/parts.js";

const KEY = "staff token";

export function isStaff() {
  return sessionStorage.getItem(KEY) !== null;
}

export function runSql(query, token = sessionStorage.getItem(KEY)) {
  return request("POST", worldPath("/sql"), {
    body: { query, min_position: link.position },
    token,
  });
}

export function tokenCard(redraw) {
  const submit = async (values) => {
    const token = values.token.trim();
    await runSql("SELECT 1", token);
    sessionStorage.setItem(KEY, token);
    redraw();
  };
  return h(
    "div.narrow",
    card(
      "For the keepers of the world",
      note(
        "SQL shows every hidden army, so it needs an analyst's or an operator's token. This tab keeps it until it closes.",
      ),
      form(
        { class: "inline", submit },
        field("Token", "token", { type: "password", pattern: "[ -~]+" }),
        submitButton("Unlock"),
      ),
    ),
  );
}

export function forgetButton(redraw) {
  return button("Forget the token", () => {
    sessionStorage.removeItem(KEY);
    redraw();
  });
}
