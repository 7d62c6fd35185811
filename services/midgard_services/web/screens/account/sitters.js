// Sitters, who play for an account with their own logins and limited rights.
import { request } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { sitFor } from "../../core/session.js";
import { button, field } from "../../ui/controls.js";
import { card, entry, list, named, note } from "../../ui/parts.js";
import { ME, withPassword } from "./security.js";

export function sittersCard({ sitters, sitting_for }, reload) {
  const end = (label, path) => button(label, () => request("DELETE", `${ME}${path}`).then(reload));
  const play = async (id) => {
    await sitFor(id);
    location.hash = "village";
  };
  const appoint = () =>
    withPassword("POST", "/sitters", {
      heading: "Appoint a sitter",
      content: field("Sitter's name", "name"),
      agree: "Appoint",
    }).then(reload);
  return card(
    "Sitters",
    note(
      "A sitter may build, train, raid, scout and move units for you, but cannot read your mail. Each of their orders is logged under their name.",
    ),
    list(sitters, ({ id, name }) =>
      entry("person", named(name), "Plays for you", end("Dismiss", `/sitters/${id}`)),
    ),
    list(sitting_for, ({ id, name }) =>
      entry(
        "people",
        named(name),
        "You play for them",
        button("Play", () => play(id)),
        end("Give up", `/sitting/${id}`),
      ),
    ),
    h("div.actions", button("Appoint a sitter", appoint)),
  );
}
