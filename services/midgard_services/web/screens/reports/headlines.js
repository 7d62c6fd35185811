// Each kind of report in one sentence.

import { game } from "../../core/game.js";
import { coordinates, moment, title } from "../../core/words.js";

// The marks keep a name from reordering the sentence around it.
const isolated = (name) => `\u2068${name}\u2069`;

const UNOWNED = { oasis: "a wild oasis", npc_village: "a free village", yggdrasil: "Yggdrasil" };
const FAREWELLS = {
  left: "left the alliance",
  expelled: "was expelled",
  dissolved: "saw the alliance dissolved",
  retired: "retired",
};

// Each gives an emblem and the words, from the event and the names of `player` and `alliance` ids.
const HEADLINES = {
  battle_fought: (e, { player }) => [
    e.mission,
    `${title(e.mission)} by ${player(e.attacker.player)} on ${e.defender ? player(e.defender) : UNOWNED[e.cell]} ${coordinates(e)}`,
  ],
  village_scouted: (e) => ["raven", `Your ravens saw into ${coordinates(e)}`],
  march_thwarted: (e) => [e.mission, `${title(e.mission)} to ${coordinates(e)} turned back`],
  timed_march_failed: (e) => [
    "hourglass",
    `A timed march to ${coordinates(e.command)} could not leave`,
  ],
  claim_failed: (e) => ["drop", `The oasis at ${coordinates(e)} could not be claimed`],
  oasis_lost: (e, { player }) => [
    "drop",
    `${player(e.taken_by)} took your oasis at ${coordinates(e)}`,
  ],
  village_lost: (e) => ["skull", `Your village at ${coordinates(e)} is lost`],
  famine_struck: () => ["wheat", "Famine struck, and units starved"],
  resources_delivered: (e, { player }) => ["trade", `Goods came from ${player(e.sender)}`],
  tribute_paid: () => ["gold", "A razed stronghold paid its tribute"],
  hold_ended: (e) => ["tower", `Your hold has ended: ${title(e.ending).toLowerCase()}`],
  alliance_described: () => ["banner", "The alliance has a new description"],
  invitation_changed: (e, { player, alliance }) => [
    "banner",
    `${alliance(e.alliance)} ${e.stands ? "invites" : "no longer invites"} ${player(e.player)}`,
  ],
  application_changed: (e, { player, alliance }) => [
    "banner",
    `${player(e.player)} ${e.stands ? "asks" : "no longer asks"} to join ${alliance(e.alliance)}`,
  ],
  member_joined: (e, { player, alliance }) => [
    "banner",
    `${player(e.player)} joined ${alliance(e.alliance)}`,
  ],
  member_left: (e, { player }) => ["banner", `${player(e.player)} ${FAREWELLS[e.cause]}`],
  role_changed: (e, { player }) => ["crown", `${player(e.player)} is now a ${e.role}`],
  proposal_changed: (e, { alliance }) => [
    "scroll",
    e.state
      ? `${alliance(e.alliance)} proposes terms to ${alliance(e.other)}: ${e.state}`
      : `The proposal of ${alliance(e.alliance)} to ${alliance(e.other)} has lapsed`,
  ],
  notice_given: (e, { alliance }) => [
    "scroll",
    `${alliance(e.alliance)} ends its treaty with ${alliance(e.other)} on ${moment(e.ends_ms)}`,
  ],
  diplomacy_changed: (e, { alliance }) => [
    "scroll",
    `${alliance(e.alliance)} and ${alliance(e.other)} now stand as: ${e.state}`,
  ],
  attack_planned: (e, { player }) => [
    "map",
    `${player(e.player)} plans an attack on ${coordinates(e)}`,
  ],
  plan_cancelled: () => ["map", "An attack plan was dropped"],
  member_attacked: (e, { player }) => [
    "horn",
    `${player(e.attacker)} marches on ${player(e.player)} at ${coordinates(e)}`,
  ],
  member_lost_village: (e, { player }) => [
    "skull",
    `${player(e.player)} lost the village at ${coordinates(e)}`,
  ],
  member_took_oasis: (e, { player }) => [
    "drop",
    `${player(e.player)} took the oasis at ${coordinates(e)}`,
  ],
};

export function headline(event, atlas) {
  const names = {
    player: (id) => isolated(atlas.player(id)),
    alliance: (id) => isolated(atlas.alliance(id)),
  };
  const [emblem, words] = HEADLINES[event.type]?.(event, names) ?? ["scroll", title(event.type)];
  return { emblem, words };
}

/** How a battle went for the player. */
export function verdict({ winner, attacker }) {
  if (winner === "draw") return "Draw";
  return (winner === "attacker") === (attacker.player === game.me.id) ? "Victory" : "Defeat";
}
