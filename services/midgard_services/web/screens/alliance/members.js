// Who is in an alliance, who may come in, and the ways out.

import { Problem } from "../../core/api.js";
import { currentAtlas } from "../../core/atlas.js";
import { h } from "../../core/dom.js";
import { command, game } from "../../core/game.js";
import { counted, number, title } from "../../core/words.js";
import { attempt, field, form, order, select, submitButton } from "../../ui/controls.js";
import { address, army, card, entry, list, named, place, row, table } from "../../ui/parts.js";
import { isAtLeast, ROLES } from "./roles.js";

function playerLink({ id, name }) {
  return h("a", { href: address("map", { player: id }) }, named(name));
}

/** The members, as anyone may see them. */
export function roll(alliance) {
  const line = (member) => row([playerLink(member), title(member.role), number(member.population)]);
  return card("Members", table(["Name", "Role", "Population"], alliance.members.map(line)));
}

export function members(data) {
  const { membership, alliance } = data;
  return h(
    "div.split",
    card(
      "Members",
      h(
        "ul",
        data.members.map((each) => member(each, membership)),
      ),
    ),
    h("div.stack", isAtLeast(membership, "hirdman") && door(data), affairs(alliance, membership)),
  );
}

function member(each, own) {
  const { id: player, role, population, villages } = each;
  const outranked = !isAtLeast(each, own.role);
  const village = ({ units, attacks, ...at }) =>
    h(
      "div",
      place(at),
      " ",
      army(units),
      attacks.length > 0 && h("b.bad", ` ${counted(attacks.length, "attack")}`),
    );
  const onchange = ({ target }) =>
    attempt(target, () => command("set_role", { player, role: target.value }));
  return entry(
    role === "jarl" ? "crown" : "helm",
    [playerLink(each), h("small", `${title(role)} · population ${number(population)}`)],
    villages.map(village),
    outranked &&
      isAtLeast(own, "thane") &&
      select("role", ROLES.slice(0, ROLES.indexOf(own.role)), role, {
        onchange,
        "aria-label": "Role",
        key: `${player} ${role}`,
      }),
    outranked &&
      own.role === "jarl" &&
      order(
        "Make jarl",
        "hand_over_lead",
        { player },
        { question: () => ({ heading: "Hand over the lead?", agree: "Yes" }) },
      ),
    outranked &&
      isAtLeast(own, "hirdman") &&
      order(
        "Expel",
        "expel_member",
        { player },
        { question: () => ({ heading: "Expel this member?", agree: "Yes" }) },
      ),
  );
}

async function invite({ name }, element) {
  const { players } = await currentAtlas({ exact: true });
  const player = [...players.values()].find(
    (each) => each.name.toLowerCase() === name.trim().toLowerCase(),
  );
  if (!player)
    throw new Problem({ status: 404, code: "not_found", detail: "No player has that name." });
  await command("invite_player", { player: player.id });
  element.reset();
}

function door({ applicants, invited }) {
  const answer = (label, type, { id }) => order(label, type, { player: id });
  const waiting = [
    ...applicants.map((each) =>
      entry(
        "people",
        playerLink(each),
        "Asks to join",
        answer("Accept", "accept_application", each),
        answer("Decline", "decline_application", each),
      ),
    ),
    ...invited.map((each) =>
      entry("people", playerLink(each), "Invited", answer("Withdraw", "withdraw_invitation", each)),
    ),
  ];
  return card(
    "At the door",
    list(waiting, "Nobody is waiting."),
    form(
      { class: "inline", submit: invite },
      field("Player's name", "name"),
      submitButton("Invite"),
    ),
  );
}

function affairs({ description }, own) {
  const { description_length: maxlength, leaver_wait_hours } = game.rules.alliances;
  const question = `You cannot join an alliance for ${leaver_wait_hours} game hours afterwards. Go on?`;
  return card(
    "Affairs",
    isAtLeast(own, "thane") &&
      form(
        { class: "inline", submit: (values) => command("describe_alliance", values) },
        field("Description", "description", { value: description, maxlength, required: false }),
        submitButton("Save"),
      ),
    h(
      "div.actions",
      order(
        "Leave",
        "leave_alliance",
        {},
        { question: () => ({ heading: question, agree: "Yes" }) },
      ),
      own.role === "jarl" &&
        order(
          "Dissolve",
          "dissolve_alliance",
          {},
          { question: () => ({ heading: question, agree: "Yes" }) },
        ),
    ),
  );
}
