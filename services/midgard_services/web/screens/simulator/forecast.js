// A battle that has not been fought. The server fights it with the rules that decide real ones.
import { onProblem, quote } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { inWords } from "../../core/refusals.js";
import { number } from "../../core/words.js";
import { facts, goods, note } from "../../ui/parts.js";
import { forceTable } from "../reports/battle.js";

const VERDICTS = {
  attacker: "The attackers win.",
  defender: "The defenders hold.",
  draw: "It is a draw.",
};

export function battleMissions() {
  const conquest = game.rules.conquest ? ["conquer"] : [];
  return ["attack", "raid", "siege", ...conquest, "scout", "intercept", "claim_oasis"];
}

/** Gives the `terms` of a battle quote with its outcome or its `problem`, or null if nobody attacks. */
export async function simulate(terms) {
  if (!Object.keys(terms.attackers).length) return null;
  const outcome = await quote("battle", terms).catch(
    onProblem((error) => ({ problem: inWords(error) })),
  );
  return { ...terms, ...outcome };
}

/** Engines do lasting harm only to a player's village, so only there `isLasting`. */
export function forecast(battle, isLasting = true) {
  if (!battle) return note("Choose some attackers to see who would survive.");
  if (battle.problem) return h("p.bad", battle.problem);
  const { winner, carry, loot } = battle;
  const fall = (name, before, after) =>
    isLasting && (after ?? before) < before && [name, `Level ${before} → ${after}`];
  return h(
    "div.stack",
    { role: "status" },
    h("p.verdict", { class: winner === "attacker" ? "good" : "bad" }, VERDICTS[winner]),
    forceTable("Attackers", battle.attackers, battle.attacker_survivors),
    forceTable("Defenders", battle.defenders, battle.defender_survivors),
    facts(
      loot
        ? ["Loot", goods(loot)]
        : carry && ["Loot at most", number(Math.min(carry, battle.mostStored ?? carry))],
      fall("Wall", battle.wall, battle.wall_after),
      fall("Building", battle.building_level, battle.building_after),
    ),
  );
}
