// The battle simulator. The server fights with the rules that decide real battles.

import { Problem, quote } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { countField, countsIn, labelled, select, valuesOf } from "../../ui/controls.js";
import { card, note } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { forceTable } from "../reports/battle.js";
import { unitFields } from "./fields.js";

export const BATTLES = ["attack", "raid", "siege", "scout", "intercept", "claim_oasis"];
const VERDICTS = {
  attacker: "The attackers win.",
  defender: "The defenders hold.",
  draw: "It is a draw.",
};

export function showSimulator(stage) {
  let values = {};
  const oninput = ({ currentTarget }) => {
    values = valuesOf(currentTarget);
    reload();
  };
  const units = Object.keys(game.rules.units);
  const { reload } = present(stage, {
    load: async () => ({
      battle: await simulate(values, countsIn(values, "own."), countsIn(values, "foe.")),
    }),
    draw: ({ battle }) =>
      h(
        "form.thirds",
        { oninput, onsubmit: (event) => event.preventDefault() },
        card(
          "Attackers",
          h(
            "div.inline",
            labelled("Mission", select("mission", BATTLES)),
            countField("Population", "attacker_population"),
          ),
          unitFields("own.", units),
        ),
        card(
          "Defenders",
          h(
            "div.inline",
            countField("Wall", "wall"),
            countField("Population", "defender_population"),
          ),
          unitFields("foe.", [...units, ...Object.keys(game.rules.animals)]),
        ),
        h("div.outcome", card("Outcome", forecast(battle))),
      ),
  });
}

/** Gives the battle, or the `problem` with it, or null if nobody attacks. */
export async function simulate(values, attackers, defenders) {
  if (!Object.keys(attackers).length) return null;
  const terms = ["wall", "attacker_population", "defender_population"].filter(
    (name) => values[name] > 0,
  );
  const odds = Object.fromEntries(terms.map((name) => [name, Number(values[name])]));
  try {
    const outcome = await quote("battle", {
      mission: values.mission,
      attackers,
      defenders,
      ...odds,
    });
    return { attackers, defenders, ...outcome };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { problem: error.message };
  }
}

export function forecast(battle) {
  if (!battle) return note("Choose some attackers to see who would survive.");
  if (battle.problem) return h("p.bad", battle.problem);
  return h(
    "div.stack",
    { role: "status" },
    h(
      "p.verdict",
      { class: battle.winner === "attacker" ? "good" : "bad" },
      VERDICTS[battle.winner],
    ),
    forceTable("Attackers", battle.attackers, battle.attacker_survivors),
    forceTable("Defenders", battle.defenders, battle.defender_survivors),
  );
}
