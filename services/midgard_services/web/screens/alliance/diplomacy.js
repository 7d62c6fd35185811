// Treaties and wars.

import { h } from "../../core/dom.js";
import { command } from "../../core/game.js";
import { countdown, moment, title } from "../../core/words.js";
import { form, labelled, order, select, submitButton } from "../../ui/controls.js";
import { card, entry, list } from "../../ui/parts.js";
import { allianceLink } from "./joining.js";
import { isAtLeast } from "./roles.js";

const TERMS = [
  ["pact", "Propose a pact"],
  ["ally", "Propose to be allies"],
  ["neutral", "Propose peace"],
  ["enemy", "Declare war"],
];

export function treaties(alliance, mayAct = false) {
  const line = ({ alliance: other, state, since_ms, ends_ms }) =>
    entry(
      state === "enemy" ? "swords" : "shield",
      [allianceLink(other), h("small", title(state))],
      ends_ms ? `Ends in ${countdown(ends_ms)}` : `Since ${moment(since_ms)}`,
      mayAct &&
        state !== "enemy" &&
        !ends_ms &&
        order(
          "Give notice",
          "end_treaty",
          { alliance: other.id },
          { question: () => ({ heading: "End this treaty?", agree: "Yes" }) },
        ),
    );
  return card("Treaties", list(alliance.treaties.map(line), "No oaths sworn, and no wars."));
}

export function diplomacy({ alliance, membership, atlas, proposals_made, proposals_received }) {
  const mayAct = isAtLeast(membership, "thane");
  const line = ({ alliance: other, state }, who, actions) =>
    entry("scroll", allianceLink(other), `${who}: ${state}`, mayAct && actions);
  const received = proposals_received.map((each) =>
    line(each, "They propose", [
      order("Accept", "accept_treaty", { alliance: each.alliance.id, state: each.state }),
      order("Decline", "decline_treaty", { alliance: each.alliance.id }),
    ]),
  );
  const made = proposals_made.map((each) =>
    line(
      each,
      "We propose",
      order("Withdraw", "withdraw_proposal", { alliance: each.alliance.id }),
    ),
  );
  const others = [...atlas.alliances.values()].filter(({ id }) => id !== alliance.id);
  return h(
    "div.split",
    treaties(alliance, mayAct),
    h(
      "div.stack",
      card("Proposals", list([...received, ...made], "None await an answer.")),
      mayAct && others.length > 0 && envoy(others),
    ),
  );
}

function envoy(others) {
  const submit = (values) => {
    const alliance = Number(values.alliance);
    if (values.state !== "enemy")
      return command("propose_treaty", { alliance, state: values.state });
    return confirm("Declare war?") && command("declare_war", { alliance });
  };
  return card(
    "Send an envoy",
    form(
      { class: "stack", submit },
      labelled(
        "To",
        select(
          "alliance",
          others.map(({ id, name }) => [id, name]),
          null,
          { key: others.map(({ id }) => id).join() },
        ),
      ),
      labelled("Terms", select("state", TERMS)),
      submitButton("Send the envoy"),
    ),
  );
}
