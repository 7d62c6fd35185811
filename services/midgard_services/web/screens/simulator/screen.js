// The battle simulator. The address may give any field its first value.
import { h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { checkbox, countField, countsIn, labelled, select, valuesOf } from "../../ui/controls.js";
import { unitFields } from "../../ui/fields.js";
import { card } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { battleMissions, forecast, simulate } from "./forecast.js";

const FIGURES = ["wall", "building_level", "attacker_population", "defender_population"];

export function showSimulator(stage) {
  const first = { mission: "attack", attacker_population: game.me.population, ...stage.query };
  let values = first;
  const oninput = ({ currentTarget }) => {
    values = valuesOf(currentTarget);
    reload();
  };
  const units = Object.keys(game.rules.units);
  const figure = (label, name) => countField(label, name, { value: first[name] });
  const { reload } = present(stage, {
    load: async () => ({ battle: await simulate(termsIn(values)) }),
    draw: ({ battle }) =>
      h(
        "form.thirds",
        { oninput, onsubmit: (event) => event.preventDefault() },
        card(
          "Attackers",
          h(
            "div.inline",
            labelled("Mission", select("mission", battleMissions(), first.mission)),
            figure("Population", "attacker_population"),
          ),
          unitFields("own.", units, { first }),
          game.rules.alliances && checkbox("The two alliances are at war", "at_war"),
        ),
        card(
          "Defenders",
          h(
            "div.inline",
            figure("Wall", "wall"),
            figure("Population", "defender_population"),
            game.rules.sieges && values.mission === "siege" && figure("Building", "building_level"),
          ),
          unitFields("foe.", [...units, ...Object.keys(game.rules.animals)], { first }),
        ),
        h("div.outcome", card("Outcome", forecast(battle))),
      ),
  });
}

function termsIn(values) {
  const figures = FIGURES.filter((name) => values[name] > 0).map((name) => [
    name,
    Number(values[name]),
  ]);
  return {
    mission: values.mission,
    attackers: countsIn(values, "own."),
    defenders: countsIn(values, "foe."),
    at_war: Boolean(values.at_war),
    ...Object.fromEntries(figures),
  };
}
