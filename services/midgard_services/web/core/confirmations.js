// What a player is told once a command has worked, with what it cost or gave back.
import { knownAtlas } from "./atlas.js";
import { RESOURCES } from "./game.js";
import { amounts, coordinates, countdown, counted, isolated, moment, title } from "./words.js";

const player = (id) => isolated(knownAtlas().player(id));
const alliance = (id) => isolated(knownAtlas().alliance(id));

// By the first event of the receipt that has an entry here.
const BY_EVENT = {
  build_queued: (e) =>
    e.demolition
      ? `${title(e.building)} will be taken down to level ${e.level - 1}.`
      : `${title(e.building)} level ${e.level} is queued.`,
  training_queued: (e) => `${amounts({ [e.unit]: e.count })} will be trained.`,
  units_disbanded: (e) => `${amounts(e.units)} left your service.`,
  timed_march_set: (e) => `The march leaves by itself in ${countdown(e.leaves_ms)}.`,
  farm_list_sent: ({ marches, skipped }) =>
    `${counted(marches.length, "raid")} set out, and ${counted(skipped.length, "target was", "targets were")} skipped.`,
  march_started: (e) =>
    `${e.mission === "trade" ? "The merchants arrive" : "The march arrives"} ${e.returning ? "home" : `at ${coordinates(e)}`} in ${countdown(e.arrives_ms)}.`,
  march_turned: (e) => `The march is home in ${countdown(e.arrives_ms)}.`,
  notice_given: (e) =>
    `The treaty with ${alliance(e.other)} ends on ${moment(e.ends_ms)}${e.becomes === "enemy" ? ", and war follows" : ""}.`,
};

const BY_COMMAND = {
  accept_application: (c) => `${player(c.player)} is now a member.`,
  accept_invitation: (c) => `You have joined ${alliance(c.alliance)}.`,
  accept_offer: () => "The bargain is struck, and the merchants of both sides are on their way.",
  accept_treaty: (c) => `The terms with ${alliance(c.alliance)} now stand.`,
  apply_to_alliance: () => "Your application is sent.",
  cancel_build: () => "The work is called off.",
  cancel_plan: () => "The plan is dropped.",
  cancel_timed_march: () => "The march is called off.",
  cancel_training: () => "The training is called off.",
  declare_war: (c) => `You are at war with ${alliance(c.alliance)}.`,
  decline_application: (c) => `${player(c.player)} is turned away.`,
  delete_farm_list: () => "The list is deleted.",
  describe_alliance: () => "The description is saved.",
  decline_invitation: () => "The invitation is declined.",
  decline_treaty: () => "The proposal is declined.",
  dismiss_guests: () => "Your guests are on their way home.",
  dissolve_alliance: () => "The alliance is dissolved.",
  end_vacation: () => "The vacation is off.",
  expel_member: (c) => `${player(c.player)} is expelled.`,
  found_alliance: () => "Your banner flies.",
  found_hold: () => "Your hold is founded.",
  hand_over_lead: (c) => `${player(c.player)} is now the jarl.`,
  invite_player: (c) => `${player(c.player)} is invited.`,
  join_world: () => "Your village is founded.",
  leave_alliance: () => "You have left the alliance.",
  make_offer: () => "Your offer is on the market.",
  plan_attack: () => "The plan is made. Each member must still order their march.",
  propose_treaty: (c) => `Your envoy is with ${alliance(c.alliance)}.`,
  release_oasis: () => "The oasis is wild again.",
  rename_village: (c) => `The village is now called ${isolated(c.name)}.`,
  save_farm_list: () => "The list is saved.",
  set_role: (c) => `${player(c.player)} is now a ${c.role}.`,
  start_vacation: () => "You have given notice of your vacation.",
  withdraw_application: () => "Your application is withdrawn.",
  withdraw_invitation: () => "The invitation is withdrawn.",
  withdraw_offer: () => "The offer is withdrawn.",
  withdraw_proposal: () => "The proposal is withdrawn.",
};

export function confirmation(type, fields, { events }) {
  // A bargain starts two marches, and neither tells all of it.
  const event = Object.keys(type === "accept_offer" ? {} : BY_EVENT)
    .map((kind) => events.find((each) => each.type === kind))
    .find(Boolean);
  const words = event ? BY_EVENT[event.type](event) : (BY_COMMAND[type]?.(fields) ?? "It is done.");
  const village = fields.village;
  const paid = moved(events, (e) => e.source === "village" && e.source_id === village);
  const returned = type !== "join_world" && moved(events, (e) => e.sink === "village");
  return [words, paid && `It took ${paid}.`, returned && `${returned} came back.`]
    .filter(Boolean)
    .join(" ");
}

function moved(events, counts) {
  const moves = events.filter((event) => event.type === "resources_moved" && counts(event));
  const total = (kind) => moves.reduce((sum, { resources }) => sum + resources[kind], 0);
  return moves.length > 0 && amounts(Object.fromEntries(RESOURCES.map((r) => [r, total(r)])));
}
