// Announcements to all players.
import { view } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { button, form, submitButton, textArea } from "../../ui/controls.js";
import { card, list } from "../../ui/parts.js";
import { announcement } from "../news/screen.js";
import { presentToStaff, staffPost } from "./token.js";

export function showAnnouncing(stage) {
  const submit = (body) => staffPost("/announcements", body).then(reload);
  const line = (each) =>
    announcement(
      each,
      button("Take down", () =>
        staffPost(`/announcements/${each.id}`, undefined, "DELETE").then(reload),
      ),
    );
  const { reload } = presentToStaff(stage, ["moderator"], {
    load: () => view("/announcements"),
    draw: ({ announcements }) =>
      h(
        "div.split",
        card("Announcements", list(announcements, line, "Nothing is announced.")),
        card(
          "Tell all players",
          form(
            { class: "stack", clears: true, submit },
            textArea("Text", "text", { rows: 6, maxlength: 4000, class: "prose" }),
            submitButton("Announce"),
          ),
        ),
      ),
  });
}
