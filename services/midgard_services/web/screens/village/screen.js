// The village.

import { h } from "../../core/dom.js";
import { command, game, levelOf, now } from "../../core/game.js";
import { countdown, number, title } from "../../core/words.js";
import { field, form, order, submitButton } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { army, card, entry, facts, lacking, list, named, place } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { isSamePlot, plots, scene } from "./scene.js";
import { plotCard, plotEntry, queueCard } from "./works.js";

export function showVillage(stage) {
  let [chosen] = plots().sort((one, other) => one.level - other.level);
  const { redraw } = present(stage, { draw });

  function choose(plot) {
    chosen = plot;
    redraw();
  }

  function draw() {
    const all = plots();
    const catalogue = (heading, members) => card(heading, h("ul.pairs", members.map(plotEntry)));
    return h(
      "div.stack",
      counsel(all),
      h(
        "div.split",
        h("figure.view", scene(chosen, choose), h("figcaption", named(game.village.name))),
        h(
          "div.stack",
          plotCard(all.find((plot) => isSamePlot(plot, chosen))),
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

/** A newcomer's next step, until they have something to march with. */
function counsel(all) {
  const { barracks } = game.rules.buildings;
  if (game.me.villages.length > 1 || !barracks || levelOf("barracks")) return null;
  const needs = lacking(barracks.needs);
  const raiders = `Now raise a barracks, to train raiders.${needs && ` It needs ${needs}.`}`;
  const fields = "Bare fields yield next to nothing. Build one of each kind, and then the rest.";
  return h(
    "p.counsel",
    icon("raven"),
    all.some((plot) => plot.produces && !plot.level) ? fields : raiders,
  );
}

function overview() {
  const { village, me } = game;
  return card(
    ["The village", h("small", place(village))],
    facts(
      ["Population", number(village.population)],
      ["At home", army(village.units)],
      ["Upkeep", `${number(village.upkeep)} wheat an hour`],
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
        { question: () => ({ heading: "Let this oasis go wild?", agree: "Yes" }) },
      ),
    );
  const { slot_building, slot_levels } = game.rules.oases;
  const hint = `An oasis raises production. ${title(slot_building)} ${slot_levels[0]} lets you claim one on the map.`;
  return card(
    ["Oases", h("small", `${held.length} of ${oasis_slots}`)],
    list(held.map(line), hint),
  );
}

function renaming() {
  const { id: village, name } = game.village;
  return card(
    "Name",
    form(
      { class: "inline", submit: (values) => command("rename_village", { village, ...values }) },
      field("Village name", "name", { value: name, maxlength: 40 }),
      submitButton("Rename"),
    ),
  );
}
