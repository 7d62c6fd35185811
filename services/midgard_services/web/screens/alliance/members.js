// Who is in an alliance, who may come in, and the ways out.
import { each, h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { counted, isolated, number, title } from "../../core/words.js";
import { act, attempt, field, form, order, select, submitButton } from "../../ui/controls.js";
import { playerNamed } from "../../ui/lookup.js";
import { army, card, entry, list, place, playerLink, row, table } from "../../ui/parts.js";
import { isAtLeast, ROLES } from "./roles.js";

/** The members, as anyone may see them. */
export function roll(alliance) {
  const line = (one) => row([playerLink(one), title(one.role), number(one.population)]);
  return card("Members", table(["Name", "Role", "Population"], each(alliance.members, line)));
}

export function members(data) {
  const { membership, alliance } = data;
  return h(
    "div.split",
    card(
      "Members",
      list(data.members, (one) => member(one, membership)),
    ),
    h(
      "div.stack",
      isAtLeast(membership, "hirdman") && door(data),
      affairs(alliance, membership, data.members.length === 1),
    ),
  );
}

function wait() {
  return counted(game.rules.alliances.leaver_wait_hours, "game hour");
}

function member(one, own) {
  const { id: player, name, role, population, villages } = one;
  const outranked = !isAtLeast(one, own.role);
  const village = ({ units, attacks, ...at }) =>
    h(
      "div",
      place(at),
      " ",
      army(units),
      attacks.length > 0 && h("b.bad", ` ${counted(attacks.length, "attack")}`),
    );
  const onchange = async ({ target }) => {
    const chosen = target.value;
    // Until the server agrees, the list shows the role that the member has.
    target.value = role;
    await attempt(target, () => act("set_role", { player, role: chosen }));
  };
  const handing = () => ({
    heading: `Make ${isolated(name)} the jarl?`,
    content: `You become a ${role}, and cannot take the lead back.`,
    agree: "Hand over the lead",
  });
  const expelling = () => ({
    heading: `Expel ${isolated(name)}?`,
    content: `They lose the alliance's chat and sight, and cannot join any alliance for ${wait()}.`,
    agree: "Expel",
  });
  const roles = ROLES.slice(0, ROLES.indexOf(own.role));
  return entry(
    role === "jarl" ? "crown" : "helm",
    [playerLink(one), h("small", `${title(role)} · population ${number(population)}`)],
    each(villages, village),
    outranked &&
      isAtLeast(own, "thane") &&
      select("role", roles, role, { onchange, "aria-label": "Role", key: role }),
    outranked &&
      own.role === "jarl" &&
      order("Make jarl", "hand_over_lead", { player }, { question: handing }),
    outranked &&
      isAtLeast(own, "hirdman") &&
      order("Expel", "expel_member", { player }, { question: expelling }),
  );
}

function door({ applicants, invited }) {
  const answer = (label, type, { id }) => order(label, type, { player: id });
  const line = (one) =>
    applicants.includes(one)
      ? entry(
          "people",
          playerLink(one),
          "Asks to join",
          answer("Accept", "accept_application", one),
          answer("Decline", "decline_application", one),
        )
      : entry("people", playerLink(one), "Invited", answer("Withdraw", "withdraw_invitation", one));
  const invite = async ({ name }) => act("invite_player", { player: (await playerNamed(name)).id });
  return card(
    "At the door",
    list(
      [...applicants, ...invited],
      line,
      "Nobody is waiting.",
      (one) => `${applicants.includes(one)} ${one.id}`,
    ),
    form(
      { class: "inline", clears: true, submit: invite },
      field("Player's name", "name"),
      submitButton("Invite"),
    ),
  );
}

function affairs({ name, description }, own, isAlone) {
  const { description_length: maxlength, dissolver_wait_hours } = game.rules.alliances;
  const leaving = () => ({
    heading: `Leave ${isolated(name)}?`,
    content: [
      isAlone && "You are its last member, so the alliance ends, and its treaties with it.",
      `For ${wait()} you can neither join an alliance nor attack its members.`,
    ],
    agree: "Leave",
  });
  const dissolving = () => ({
    heading: `Dissolve ${isolated(name)}?`,
    content: `Its treaties end. Every member is put out, and can join no alliance for ${wait()}. You cannot found another for ${counted(dissolver_wait_hours, "game hour")}.`,
    agree: "Dissolve",
  });
  return card(
    "Affairs",
    isAtLeast(own, "thane") &&
      form(
        { class: "inline", submit: (values) => act("describe_alliance", values) },
        field("Description", "description", { value: description, maxlength, required: false }),
        submitButton("Save"),
      ),
    h(
      "div.actions",
      order("Leave", "leave_alliance", {}, { question: leaving }),
      own.role === "jarl" && order("Dissolve", "dissolve_alliance", {}, { question: dissolving }),
    ),
  );
}
