// The server's refusals in a player's words: names in place of ids, and waits in place of times.
import { knownAtlas } from "./atlas.js";
import { game, villageOf } from "./game.js";
import {
  amounts,
  coordinates,
  countdown,
  counted,
  isolated,
  listed,
  moment,
  number,
  plain,
  title,
  villageName,
} from "./words.js";

const player = (id) => {
  if (id === game.me?.id) return "You";
  return isolated(knownAtlas().players.get(id)?.name ?? "That player");
};
const when = (atMs) => `${moment(atMs)}, in ${countdown(atMs)}`;
const until = (atMs) => (atMs ? ` until ${when(atMs)}` : "");

function shortfall({ needed, present }) {
  const short = Object.entries(needed).map(([kind, n]) => [kind, n - (present[kind] ?? 0)]);
  return amounts(Object.fromEntries(short.filter(([, n]) => n > 0)));
}

function lackingLevels({ needed, present }) {
  const short = Object.entries(needed).filter(([kind, level]) => (present[kind] ?? 0) < level);
  return listed(short.map(([kind, level]) => `${title(kind)} ${level}`));
}

// Each entry is a sentence, or a function of the refusal's facts. Some refusals come without facts,
// such as a report of a march that turned back, and get the sentence under the code alone.
const BY_CODE = {
  alliance_cooldown: "The wait after leaving an alliance is not over yet.",
  alliance_full: "The alliance has no room for another member.",
  already_in_alliance: "That player is in an alliance already.",
  already_joined: "You are in this world already.",
  already_pending: "That has been asked already, and awaits its answer.",
  already_researched: "Your adventurers know that already.",
  attack_cooldown: "This village marched against that cell too recently.",
  banned: "Staff have banned you from this world.",
  blocked: "That player takes no mail from you.",
  mailbox_full: "That player has too much unread mail.",
  not_over: "The round is not over yet.",
  board_full: "The door has no room for another notice. Take one down first.",
  bounty_taken: "An adventurer has taken that bounty, so it cannot be withdrawn.",
  cannot_intercept: "These units cannot reach the settlers in time. Send faster or nearer ones.",
  cannot_recall: "That march can no longer be recalled.",
  hero_required: "Your hero must go along to claim an oasis, and survive the battle.",
  hold_cooldown: "You founded a hold too recently.",
  hold_exists: "You have a hold already. Win or lose it before you found another.",
  hold_over: "This hold has ended.",
  in_castle_area: "That is too near the castle. Build outside its wall.",
  invalid_invitation: "That invitation code is wrong, or has been used up.",
  invalid_offer: "An offer gives one resource for a different one, at a fair rate.",
  invalid_target: "That cannot be done to this target.",
  max_level: "It can rise no higher.",
  muted: "Staff have muted you, so you cannot write to others.",
  name_taken: "That name is taken, or looks too much like one that is.",
  nearer_oasis: "A nearer wild oasis of that kind must be claimed first.",
  no_oasis_slot: "No village in reach has room for another oasis.",
  not_allied: "Only your own and your allies' villages and oases can be chosen.",
  not_applied: "That application has been withdrawn or answered.",
  not_enough_gold: "The treasury has too little gold.",
  not_enough_merchants: "Too few merchants are free.",
  not_enough_resources: "The village has too few resources.",
  not_enough_units: "Too few of those units are at home.",
  not_found: "That is not there, or no longer is.",
  not_in_alliance: "You are in no alliance.",
  not_invited: "That invitation has been withdrawn or answered.",
  not_proposed: "That proposal has been withdrawn or changed.",
  not_started: "The round has not started yet.",
  occupied: "Something else stands there.",
  off_the_land: "That is too near the edge of the land.",
  on_chest: "A chest is in the way.",
  on_vacation: "You are on vacation. End it on your account's page to play again.",
  on_water: "That is water.",
  out_of_reach: "That oasis is too far from your villages.",
  push_limit: "That player is protected, and has been sent all that they may be today.",
  queue_full: "The queue is full.",
  raid_limit: "This village has raided that cell too often of late.",
  registration_closed: "This world takes no new players.",
  requirements_not_met: "Something that this needs is missing.",
  role_full: "The alliance has all the members of that rank that it may.",
  round_over: "The round is over.",
  tag_taken: "That tag is taken, or looks too much like one that is.",
  target_protected: "The owner is protected from attacks.",
  too_late: "The march cannot arrive that soon.",
  too_many_bounties: "The hold has all the bounties that it may. Withdraw one first.",
  too_many_buildings: "The hold has no room for more of those.",
  too_many_lists: "You have all the farm lists that you may. Delete one first.",
  too_many_marches: "The village has all the marches that it may.",
  too_many_pending: "Too many requests await an answer. One must be answered or withdrawn first.",
  too_many_plans: "The alliance has all the plans that it may. Drop one first.",
  treaty_forbids: "An alliance or a treaty forbids this attack.",
  treaty_limit: "One of the two alliances has all the treaties of that kind that it may.",
  treaty_stands: "The two alliances stand like that already.",
  under_fog: "That is hidden by fog. Have it explored first.",
  under_notice: "Notice has been given on that treaty already.",
  unavailable: "The server is busy. Try again in a moment.",
  unit_limit: "You have all the units of that kind that you may.",
  world_full: "This world has no room for a newcomer.",
  world_paused: "The world is paused. Try again once it runs.",
  yggdrasil_locked: "Yggdrasil cannot be attacked yet.",
};

const BY_REASON = {
  "cannot_recall offer": "An accepted offer binds both sides, so its merchants cannot turn back.",
  "forbidden higher_rank_needed": (f) => `That takes a rank above ${f.role}.`,
  "forbidden rank_needed": (f) => `That takes the rank of ${f.role} or higher.`,
  "forbidden sitter": "A sitter may build, train, raid, scout and move units, but not do this.",
  "invalid_target banned": "That player is banned.",
  "invalid_target capital": "A player's first village, or their only one, cannot be conquered.",
  "invalid_target empty_cell": "Nothing stands there. Choose a village or an oasis.",
  "invalid_target gone": "The target is gone.",
  "invalid_target no_host": "Reinforcements go to another village or oasis of yours or an ally's.",
  "invalid_target no_oasis": "There is no oasis there.",
  "invalid_target no_players_village": "This needs a village that a player owns.",
  "invalid_target no_village": "Ravens can only scout a village.",
  "invalid_target not_built": (f) => `No ${plain(f.building)} would be left to take down.`,
  "invalid_target own": "That is your own.",
  "invalid_target reserved": "That cell is kept for newcomers. Choose another.",
  "invalid_target taken": "That cell is taken. Settlers need an empty one.",
  "invalid_target yggdrasil": "Yggdrasil can only be taken by an attack.",
  "occupied stronghold": "A stronghold is in the way.",
  "requirements_not_met buildings": (f) => `This needs ${lackingLevels(f)}.`,
  "requirements_not_met engines_in_escort": "Rams and catapults cannot go with settlers.",
  "requirements_not_met library": (f) => `This needs a library of level ${f.limit}.`,
  "requirements_not_met no_attack_power": "Send at least one unit that can fight.",
  "requirements_not_met no_catapult": "A siege needs at least one catapult.",
  "requirements_not_met no_chieftain": "A conquest needs at least one chieftain.",
  "requirements_not_met scouts_only": "Only ravens can scout, and no others may go with them.",
  "requirements_not_met settlers": (f) => `Founding a village takes exactly ${f.limit} settlers.`,
  "target_protected shield": (f) => `A beginner's shield covers it${until(f.until_ms)}.`,
  "target_protected small": (f) => `Its owner is protected until their population is ${f.limit}.`,
  "target_protected vacation": (f) => `Its owner is on vacation${until(f.until_ms)}.`,
  "treaty_forbids left": (f) => `You must spare your former allies${until(f.until_ms)}.`,
};

const WITH_FACTS = {
  alliance_cooldown: (f) => `${player(f.player ?? game.me.id)} must wait${until(f.until_ms)}.`,
  attack_cooldown: (f) => `This village may next march there on ${when(f.until_ms)}.`,
  banned: (f) => `Staff have banned you${until(f.until_ms)}.`,
  hold_cooldown: (f) => `You may found your next hold on ${when(f.until_ms)}.`,
  invalid_offer: (f) => `An offer gives one resource for another, at ${f.limit} to 1 at most.`,
  nearer_oasis: (f) =>
    `The wild oasis at ${coordinates(f)} is nearer to ${villageName(villageOf(f.village))}. Claim that one first.`,
  no_oasis_slot: (f) => `No village in reach has room for it. A higher ${plain(f.building)} helps.`,
  not_enough_gold: (f) => `The treasury is short of ${shortfall(f)}.`,
  not_enough_merchants: ({ needed, present }) =>
    `That takes ${counted(needed.merchants, "merchant")}, and you have ${present.merchants} free.`,
  not_enough_resources: (f) => `The village is short of ${shortfall(f)}.`,
  not_enough_units: (f) => `The village is short of ${shortfall(f)}.`,
  occupied: (f) => `The ${plain(f.building)} is in the way.`,
  on_vacation: (f) => `${player(f.player)} is on vacation, or soon will be, and takes nothing in.`,
  out_of_reach: (f) => `An oasis must lie within ${f.limit} fields of your village.`,
  push_limit: (f) =>
    `${player(f.player)} may be sent only ${number(f.present.resources)} more resources${until(f.until_ms)}.`,
  queue_full: (f) => `The queue holds only ${f.limit}. Wait for one to finish, or cancel one.`,
  raid_limit: (f) => `This village may next raid there on ${when(f.until_ms)}.`,
  too_late: (f) =>
    `From ${villageName(villageOf(f.village) ?? knownAtlas().villages.find(({ id }) => id === f.village))}, the earliest arrival is ${moment(f.until_ms)}.`,
  treaty_forbids: (f) => `An alliance or a treaty binds you to spare ${player(f.player)}.`,
  unit_limit: (f) => `You may have only ${f.limit} ${plain(f.unit)}, alive or in training.`,
  vacation_limit: (f) =>
    `A vacation lasts at least ${counted(f.limit, "day")}, and you have ${f.present.days} left.`,
  yggdrasil_locked: (f) => `Yggdrasil cannot be attacked${until(f.until_ms)}.`,
};

/** A problem from the API, or a report's `code`, as a sentence or two. */
export function inWords({ code, facts = {}, message = "", retryAfterS }) {
  if (code === "rate_limited") {
    return `That was too much at once. Try again in ${counted(retryAfterS ?? 1, "second")}.`;
  }
  if (code === "unauthenticated") return signInTrouble(message);
  const known = Object.keys(facts).length > 0 && WITH_FACTS[code];
  const words = BY_REASON[`${code} ${facts.reason}`] ?? (known || BY_CODE[code]);
  if (!words) return withoutCode(message) || `${title(code)}.`;
  return typeof words === "function" ? words(facts) : words;
}

function signInTrouble(detail) {
  if (/password|code/i.test(detail)) return withoutCode(detail);
  return "That token is wrong, or the session has ended.";
}

/** A server's own sentence, with each `field_name` as plain words. */
function withoutCode(detail) {
  if (detail.endsWith("is not the account's password.")) return "That is not your password.";
  const words = detail.replace(/`([^`]*)`/g, (_, name) => plain(name));
  return words.charAt(0).toUpperCase() + words.slice(1);
}
