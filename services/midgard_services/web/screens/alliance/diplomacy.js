// Treaties and wars.
import { h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { countdown, counted, isolated, moment } from "../../core/words.js";
import { act, form, labelled, order, refuse, select, submitButton } from "../../ui/controls.js";
import { allianceLink, card, entry, list, note } from "../../ui/parts.js";
import { PROPOSALS } from "../reports/headlines.js";
import { isAtLeast } from "./roles.js";

const TERMS = [
  ["pact", "Propose a pact"],
  ["ally", "Propose to be allies"],
  ["neutral", "Propose peace"],
  ["enemy", "Declare war"],
];
const STATES = { ally: "Allies", pact: "Pact", enemy: "At war" };

function noticeInWords(state, isWar) {
  const rules = game.rules.alliances;
  const allies = isWar ? rules.ally_war_notice_hours : rules.ally_notice_hours;
  return counted(state === "pact" ? rules.pact_notice_hours : allies, "game hour");
}

function term({ since_ms, ends_ms, becomes }) {
  if (!ends_ms) return `Since ${moment(since_ms)}`;
  return becomes === "enemy"
    ? h("b.bad", `War follows in ${countdown(ends_ms)}`)
    : `Ends in ${countdown(ends_ms)}`;
}

export function treaties(alliance, mayAct = false) {
  const line = (treaty) => {
    const { alliance: other, state, ends_ms } = treaty;
    const question = () => ({
      heading: `End the treaty with ${isolated(other.name)}?`,
      content: `They are told now. It ends after ${noticeInWords(state)}, and you are then at peace with no treaty.`,
      agree: "Give notice",
    });
    return entry(
      state === "enemy" ? "swords" : "shield",
      [allianceLink(other), h("small", STATES[state])],
      term(treaty),
      mayAct &&
        state !== "enemy" &&
        !ends_ms &&
        order("Give notice", "end_treaty", { alliance: other.id }, { question }),
    );
  };
  return card(
    "Treaties",
    list(alliance.treaties, line, "No oaths sworn, and no wars.", (each) => each.alliance.id),
  );
}

export function diplomacy({ alliance, membership, atlas, proposals_made, proposals_received }) {
  const mayAct = isAtLeast(membership, "thane");
  const line = (proposal) => {
    const { alliance: other, state } = proposal;
    const isOurs = proposals_made.includes(proposal);
    const actions = isOurs
      ? order("Withdraw", "withdraw_proposal", { alliance: other.id })
      : [
          order("Accept", "accept_treaty", { alliance: other.id, state }),
          order("Decline", "decline_treaty", { alliance: other.id }),
        ];
    return entry(
      "scroll",
      allianceLink(other),
      `${isOurs ? "We" : "They"} propose ${PROPOSALS[state]}`,
      mayAct && actions,
    );
  };
  const keyOf = (proposal) => `${proposals_made.includes(proposal)} ${proposal.alliance.id}`;
  const others = [...atlas.alliances.values()].filter(({ id }) => id !== alliance.id);
  return h(
    "div.split",
    treaties(alliance, mayAct),
    h(
      "div.stack",
      card(
        "Proposals",
        list([...proposals_received, ...proposals_made], line, "None await an answer.", keyOf),
      ),
      mayAct && others.length > 0 && envoy(others, alliance),
    ),
  );
}

function warQuestion(other, own) {
  const treaty = own.treaties.find(
    (each) => each.alliance.id === other.id && each.state !== "enemy",
  );
  const begins = treaty
    ? `Your treaty holds for another ${noticeInWords(treaty.state, true)}, and then war follows.`
    : "The war begins at once.";
  return {
    heading: `Declare war on ${isolated(other.name)}?`,
    content: `${begins} Both sides then attack ${game.rules.alliances.war_bonus_percent}% harder, until both agree on peace.`,
    agree: "Declare war",
  };
}

function envoy(others, own) {
  const submit = ({ alliance: id, state }) => {
    const other = others.find((each) => each.id === Number(id));
    const isAtWar = own.treaties.some(
      (each) => each.alliance.id === other.id && each.state === "enemy",
    );
    if (state === "neutral" && !isAtWar)
      refuse(`You are not at war with ${isolated(other.name)}. To end a treaty, give notice.`);
    if (state !== "enemy") return act("propose_treaty", { alliance: other.id, state });
    return act("declare_war", { alliance: other.id }, warQuestion(other, own));
  };
  // If the chosen alliance dissolves, the choice falls back to nobody, and not to another.
  const options = [["", "Choose…"], ...others.map(({ id, name }) => [id, name])];
  return card(
    "Send an envoy",
    form(
      { class: "stack", submit },
      labelled("To", select("alliance", options, "", { required: true })),
      labelled("Terms", select("state", TERMS)),
      note(
        `A pact forbids attacks and scouting, and takes ${noticeInWords("pact")} to end. Allies may also reinforce each other, and take ${noticeInWords("ally")} to part. Peace ends a war. A proposal binds you as soon as they accept it.`,
      ),
      submitButton("Send the envoy"),
    ),
  );
}
