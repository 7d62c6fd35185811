// For a player with no alliance: invitations, applications, and founding one.

import { h } from "../../core/dom.js";
import { game, now } from "../../core/game.js";
import { countdown, counted } from "../../core/words.js";
import { act, field, form, order, submitButton } from "../../ui/controls.js";
import { allianceLink, card, entry, list, named, note } from "../../ui/parts.js";

export function applyButton({ id: alliance }, { applications }) {
  return applications.some(({ id }) => id === alliance)
    ? order("Withdraw application", "withdraw_application", { alliance })
    : order("Apply", "apply_to_alliance", { alliance });
}

export function ways({ membership, alliances }) {
  const line = (alliance, ...actions) =>
    entry(
      "banner",
      allianceLink(alliance),
      [named(alliance.tag), ` · ${counted(alliance.members, "member")}`],
      actions,
    );
  const invitation = (each) =>
    line(
      each,
      order("Accept", "accept_invitation", { alliance: each.id }, { class: "primary" }),
      order("Decline", "decline_invitation", { alliance: each.id }),
    );
  return h(
    "div.split",
    card(
      "Alliances",
      membership.may_join_ms &&
        note(`You may join one again in ${countdown(membership.may_join_ms)}.`),
      list(alliances, (each) => line(each, applyButton(each, membership)), "No banner flies."),
    ),
    h(
      "div.stack",
      card("Invitations", list(membership.invitations, invitation, "Nobody has invited you.")),
      founding(membership),
    ),
  );
}

function founding({ may_found_ms }) {
  const { name_length, tag_length } = game.rules.alliances;
  const between = ([minlength, maxlength]) => ({ minlength, maxlength });
  return card(
    "Raise a banner",
    may_found_ms && note(`You may found an alliance in ${countdown(may_found_ms)}.`),
    form(
      { class: "stack", submit: (values) => act("found_alliance", values) },
      h(
        "div.inline",
        field("Alliance name", "name", between(name_length)),
        field("Tag", "tag", between(tag_length)),
      ),
      submitButton("Found the alliance", { disabled: may_found_ms > now() }),
    ),
  );
}
