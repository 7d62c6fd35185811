// The village.

import { view } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { game, now } from "../../core/game.js";
import { coordinates, countdown, number, title } from "../../core/words.js";
import { act, field, form, order, submitButton } from "../../ui/controls.js";
import { army, card, entry, facts, list, named, place } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { famineCard } from "./famine.js";
import { isSamePlot, plots, scene } from "./scene.js";
import { stepsCard, wantsSteps } from "./steps.js";
import { plotCard, plotEntry, queueCard } from "./works.js";

export function showVillage(stage) {
  let [chosen] = plots().sort((one, other) => one.level - other.level);
  const { redraw } = present(stage, { load, draw });

  async function load() {
    return { profile: wantsSteps() && (await view(`/players/${game.me.id}`)) };
  }

  function choose(plot) {
    chosen = plot;
    redraw();
    stage.root.querySelector(".chosen").scrollIntoView({ block: "nearest" });
  }

  function draw({ profile }) {
    const all = plots();
    const catalogue = (heading, members) => card(heading, h("ul.pairs", members.map(plotEntry)));
    return h(
      "div.stack",
      famineCard(choose),
      profile && wantsSteps() && stepsCard(profile, choose, redraw),
      h(
        "div.split",
        h("figure.view", scene(chosen, choose), h("figcaption", named(game.village.name))),
        h(
          "div.stack",
          h("div.chosen", plotCard(all.find((plot) => isSamePlot(plot, chosen)))),
          queueCard(),
          overview(),
        ),
      ),
      catalogue(
        "Fields",
        all.filter((plot) => plot.produces),
      ),
      catalogue(
        "Buildings",
        all.filter((plot) => !plot.produces),
      ),
      h("div.halves", oases(), renaming()),
    );
  }
}

function overview() {
  const { village, me } = game;
  return card(
    ["The village", h("small", place(village))],
    facts(
      ["Population", number(village.population)],
      ["At home", army(village.units)],
      ["Upkeep", `${number(village.upkeep)} wheat an hour`],
      village.hidden && ["Hidden", `${number(village.hidden)} of each resource`],
      village.loyalty !== null && [
        "Loyalty",
        village.capital
          ? "Cannot be conquered"
          : `${village.loyalty} of ${game.rules.conquest.loyalty}`,
      ],
      village.capital &&
        me.shield_until_ms > now() && ["Shielded for", countdown(me.shield_until_ms)],
      village.famine_ms !== null && ["Famine in", h("span.bad", countdown(village.famine_ms))],
    ),
  );
}

function oases() {
  const { id: village, oases: held, oasis_slots } = game.village;
  const line = ({ x, y, type, loyalty }) =>
    entry(
      "drop",
      [`${title(type)} oasis `, place({ x, y })],
      `Loyalty ${loyalty}`,
      order(
        "Release",
        "release_oasis",
        { village, x, y },
        {
          question: () => ({
            heading: `Release the oasis at ${coordinates({ x, y })}?`,
            content: "The village loses its bonus, and any garrison there marches home.",
            agree: "Release",
          }),
        },
      ),
    );
  const { slot_building, slot_levels } = game.rules.oases;
  const hint = `An oasis raises production. ${title(slot_building)} ${slot_levels[0]} lets you claim one on the map.`;
  return card(
    ["Oases", h("small", `${held.length} of ${oasis_slots}`)],
    list(held, line, hint, coordinates),
  );
}

function renaming() {
  const { id: village, name } = game.village;
  return card(
    "Name",
    form(
      { class: "inline", submit: (values) => act("rename_village", { village, ...values }) },
      field("Village name", "name", { value: name, maxlength: 40 }),
      submitButton("Rename"),
    ),
  );
}
