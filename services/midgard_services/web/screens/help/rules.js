// The rules in a few paragraphs each. A topic or a paragraph that this world lacks is left out.
import { game } from "../../core/game.js";
import { amounts, counted, listed, number, plain } from "../../core/words.js";
import { levelsInWords } from "./things.js";

const hours = (count) => counted(count, "game hour");

export const TOPICS = {
  "Winning the round": ({ yggdrasil: tree }) => [
    `Yggdrasil stands in the middle of the map, and can be attacked from day ${tree.opens_on_day}. Its guard is ${amounts(tree.units)}, behind a wall of level ${tree.wall}.`,
    tree.hold_hours
      ? `The survivors of a won attack stay there, and allies may reinforce them. The side that holds it for ${hours(tree.hold_hours)} without a break wins.`
      : "The first player to win a battle there wins the round, with their alliance.",
  ],
  "Resources and famine": ({ villages }) => [
    "Fields produce wood, clay, iron and wheat, also while you are away. What the stores cannot hold is lost.",
    `A village's people and units eat wheat. When they eat more than the farms give and the granary is empty, some units starve every ${villages.famine_minutes} game minutes. Build farms, bring in wheat, or disband units.`,
    `A village can queue ${villages.build_queue} building jobs. Cancelling a job or a batch of units gives back ${villages.refund_percent}% of its price.`,
  ],
  Protection: ({ beginners, fair_play: fair, pushing }) => [
    `A shield covers your first village for ${hours(beginners.shield_hours)}. It ends early if you march against a player or scout one. The village also produces ${beginners.bonus_percent}% more for ${counted(beginners.bonus_days, "day")}.`,
    fair &&
      `A player with a population under ${fair.protected_under_population} cannot be attacked, unless they hold an oasis, host guests, or have attacked a player in the last ${hours(fair.aggression_hours)}. A village may raid another player's cell ${counted(fair.raids, "time")} in ${hours(fair.raid_window_hours)}.`,
    fair?.cooldown_minutes &&
      `After any attack on a player's cell, the same village must wait ${fair.cooldown_minutes} game minutes.`,
    pushing &&
      `Others may send a protected player ${number(pushing.most_per_day)} resources a day.`,
  ],
  Battles: ({ combat, losses, marches, alliances }) => [
    `A march moves at the speed of its slowest unit, and can be recalled in its first ${marches.recall_seconds} game seconds. Its target sees it coming, but not its units.`,
    `The attackers' attack is weighed against the defenders' defence, to which each level of the wall adds ${combat.wall_bonus_percent}%. Against a smaller player, morale cuts your attack and loot in proportion to your populations, to ${combat.least_morale_percent}% at the least.`,
    alliances && `A declared war adds ${alliances.war_bonus_percent}% to the attack.`,
    losses
      ? "In an attack the weaker side falls to the last unit. In a raid both sides lose in proportion to the other's strength, and surviving raiders loot even if they lost."
      : `In an attack the weaker side falls to the last unit. Raiders keep at least ${combat.raid_win_keeps_percent}% of their units after a win, and ${combat.raid_loss_keeps_percent}% after a loss.`,
    `Looters reach a stock up to ${combat.exposed_capacity_percent}% of its store. Raiders carry ${combat.raid_carry_percent}% of what attackers can.`,
  ],
  "Sieges and conquest": ({ combat, sieges, conquest }) => [
    sieges
      ? "Catapults take levels off the building that you aim at, and rams off the wall, even in a lost battle. The more engines and the stronger the army, the more they do."
      : `After a won siege, each surviving catapult adds ${combat.catapult_chance_percent}% to the chance of taking a level off the building, up to ${combat.most_siege_chance_percent}%.`,
    "A village with no population left is razed, unless it is its owner's last.",
    conquest &&
      `A village has up to ${conquest.loyalty} loyalty. After a won conquest each chieftain takes ${conquest.least_taken} to ${conquest.most_taken} of it, but only once no ${plain(conquest.building)} stands there. At 0 the village is yours. A player's first or only village cannot be conquered.`,
  ],
  Oases: ({ oases }) => [
    `An oasis raises a village's production. Beat its animals with the mission "Claim oasis", within ${oases.reach} fields of a village that has room for it. Levels ${listed(oases.slot_levels.map(String))} of the ${plain(oases.slot_building)} each give room for one.`,
    oases.needs_hero && "Your hero must go along and survive.",
    oases.nearest_of_type_first &&
      "Of two wild oases of one kind, the nearer must be claimed first.",
    `A wild oasis stores up to ${oases.wild_stock} of each resource, which makes it a good first raid. A held one has ${oases.loyalty} loyalty, and each won claim takes ${oases.loyalty_per_claim}.`,
  ],
  "New villages": ({ settling }) => [
    `Send exactly ${settling.settlers} settlers to an empty cell. Their village needs ${levelsInWords(settling.needs)}.`,
    "Everyone sees settlers on their way, and can intercept them. Send an escort.",
  ],
  Trade: ({ trade }) => [
    `A market gives merchants. Each carries ${number(trade.merchant_carry)} at ${trade.merchant_speed} fields an hour, and cannot be attacked. An offer gives one resource for another, at ${trade.widest_ratio} to 1 at most.`,
  ],
  Alliances: ({ alliances: rules }) =>
    rules && [
      `An alliance has up to ${rules.members} members, who see each other's units and the attacks on them, and can reinforce each other. A hirdman can invite and expel, a thane also makes treaties and plans, and the jarl leads.`,
      `Allies can reinforce each other, and a pact only forbids attacks. Ending a pact takes ${hours(rules.pact_notice_hours)}, and ending an alliance of allies ${hours(rules.ally_notice_hours)}. Whoever leaves must wait ${hours(rules.leaver_wait_hours)} to join another.`,
    ],
  Holds: ({ holds }) =>
    holds && [
      `A hold is a real-time game on the frontier, which runs only while you watch it. Raze ${counted(holds.strongholds.length, "stronghold")} before their waves destroy your castle. Each pays your village ${holds.tribute} of each resource.`,
      "Adventurers take no orders. You build their homes and post bounties, and each weighs the reward against the danger and the distance. What they spend at your smithy comes back to you.",
      `Founding one needs ${levelsInWords(holds.founding_needs)}, and you may found one every ${counted(holds.founding_interval_days, "day")}.`,
    ],
  "Being away": ({ idle, vacation }) => [
    idle &&
      `After ${counted(idle.decay_from_day, "day")} without a visit you lose ${idle.decay_percent}% of your stock a day, and after ${idle.npc_after_days} your villages.`,
    vacation &&
      `You have ${counted(vacation.days_per_round, "day")} of vacation in a round. After ${hours(vacation.notice_hours)} of notice, your villages stand still and cannot be attacked.`,
  ],
};

export function paragraphsOn(topic) {
  return (TOPICS[topic](game.rules) || []).filter(Boolean);
}
