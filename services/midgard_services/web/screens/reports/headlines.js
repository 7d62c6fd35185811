// Each kind of report in one sentence.

import { game, villageOf } from "../../core/game.js";
import {
  amounts,
  coordinates,
  counted,
  isolated,
  moment,
  title,
  villageName,
} from "../../core/words.js";

const own = (id) => villageName(villageOf(id));

const BATTLES = {
  conquer: "Conquest",
  claim_oasis: "Claim",
  intercept: "Ambush",
  scout: "Scouting",
};
const UNOWNED = { oasis: "a wild oasis", npc_village: "a free village", yggdrasil: "Yggdrasil" };
export const PROPOSALS = { ally: "to be allies", pact: "a pact", neutral: "peace" };
const STANDINGS = { ally: "allies", pact: "bound by a pact", neutral: "at peace", enemy: "at war" };
const HOLD_ENDINGS = {
  won: "You have won your hold",
  lost: "Your hold's castle has fallen",
  village_lost: "Your hold has ended with its village",
  round_over: "Your hold has ended with the round",
  banned: "Your hold has ended with your ban",
};
const VACATIONS = {
  announced: (e) => `Your vacation begins on ${moment(e.until_ms)}`,
  away: (e) => `Your vacation has begun, and lasts until ${moment(e.until_ms)}`,
  over: () => "Your vacation is over",
  blocked: () => "Your vacation could not begin, because a hostile march was on its way",
};
const FAREWELLS = {
  left: "left the alliance",
  expelled: "was expelled",
  dissolved: "is without an alliance, as it was dissolved",
  retired: "retired",
};

// Each gives an emblem and the words, from the event and the names of `player` and `alliance` ids.
const HEADLINES = {
  battle_fought: (e, { player }) => [
    e.mission,
    `${BATTLES[e.mission] ?? title(e.mission)} by ${player(e.attacker.player)} on ${e.defender ? player(e.defender) : UNOWNED[e.cell]} ${coordinates(e)}`,
  ],
  village_scouted: (e, { player, village }) => [
    "raven",
    `Your ravens saw into ${e.owner ? `${village(e)} of ${player(e.owner)}` : `a free village ${coordinates(e)}`}`,
  ],
  loyalty_swayed: (e, { player, village }) => [
    "crown",
    e.barred_by
      ? `The chieftains of ${player(e.attacker)} were barred from ${village(e)} by its ${e.barred_by}`
      : `The chieftains of ${player(e.attacker)} brought the loyalty of ${village(e)} from ${e.before} to ${e.after}`,
  ],
  village_conquered: (e, { player, village }) => [
    "crown",
    `You have conquered ${village(e)} from ${player(e.taken_from)}`,
  ],
  farm_list_sent: (e) => [
    "raid",
    `A farm list sent ${counted(e.marches.length, "raid")}, and skipped ${e.skipped.length}`,
  ],
  store_overflowed: (e) => ["store", `${own(e.village)} had no room for ${amounts(e.lost)}`],
  building_demolished: (e) => [
    e.building,
    `${title(e.building)} in ${own(e.village)} was taken down to level ${e.level}`,
  ],
  training_cancelled: (e) => [
    e.unit,
    `The training of ${amounts({ [e.unit]: e.count })} in ${own(e.village)} was cancelled`,
  ],
  units_disbanded: (e) => ["helm", `${own(e.village)} disbanded ${amounts(e.units)}`],
  mute_changed: (e) => [
    "gavel",
    e.muted
      ? `Staff have muted you${e.until_ms ? ` until ${moment(e.until_ms)}` : ""}`
      : "You may write to others again",
  ],
  password_was_reset: (e) => ["gavel", `The operator ${isolated(e.operator)} reset your password`],
  vacation_changed: (e) => ["ship", VACATIONS[e.state](e)],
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
  village_lost: (e, { player }) => [
    "skull",
    e.taken_by
      ? `${player(e.taken_by)} conquered your village at ${coordinates(e)}`
      : `Your village at ${coordinates(e)} is lost`,
  ],
  famine_struck: (e) => [
    "wheat",
    `Famine struck ${own(e.village)}${e.starved ? `, and ${amounts(e.starved)} starved` : ""}`,
  ],
  resources_delivered: (e, { player }) => [
    "trade",
    `Goods from ${player(e.sender)} came to ${own(e.village)}${e.lost ? ", and did not all fit" : ""}`,
  ],
  tribute_paid: (e) => ["gold", `A razed stronghold paid its tribute to ${own(e.village)}`],
  hold_ended: (e) => ["tower", HOLD_ENDINGS[e.ending] ?? "Your hold has ended"],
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
      ? `${alliance(e.alliance)} proposes ${PROPOSALS[e.state]} to ${alliance(e.other)}`
      : `The proposal of ${alliance(e.alliance)} to ${alliance(e.other)} has lapsed`,
  ],
  notice_given: (e, { alliance }) => [
    "scroll",
    e.becomes === "enemy"
      ? `${alliance(e.alliance)} declares war on ${alliance(e.other)}. The treaty ends and war follows on ${moment(e.ends_ms)}`
      : `${alliance(e.alliance)} ends its treaty with ${alliance(e.other)} on ${moment(e.ends_ms)}`,
  ],
  diplomacy_changed: (e, { alliance }) => [
    "scroll",
    `${alliance(e.alliance)} and ${alliance(e.other)} are now ${STANDINGS[e.state]}`,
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
    village: (cell) =>
      atlas.villageAt(cell)
        ? villageName(atlas.villageAt(cell))
        : `the village at ${coordinates(cell)}`,
  };
  const [emblem, words] = HEADLINES[event.type]?.(event, names) ?? ["scroll", title(event.type)];
  return { emblem, words };
}

/** How a battle went for the player. */
export function verdict({ winner, attacker }) {
  if (winner === "draw") return "Draw";
  return (winner === "attacker") === (attacker.player === game.me.id) ? "Victory" : "Defeat";
}
