// Sending units on any mission.

import { quote, view } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { command, game, now } from "../../core/game.js";
import { coordinates, duration, moment, number, title } from "../../core/words.js";
import {
  countField,
  countsIn,
  form,
  labelled,
  select,
  submitButton,
  valuesOf,
} from "../../ui/controls.js";
import { army, card, empty, facts, named, note } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { cellName } from "../map/panel.js";
import { arrivalFields, arrivalIn, targetFields, unitFields } from "./fields.js";
import { BATTLES, forecast, simulate } from "./simulator.js";

const MISSIONS = {
  raid: "Strike and run, with small losses and half the loot.",
  attack: "Fight to the end, and carry off all that the survivors can.",
  siege: "Attack with catapults, to take a level off a building.",
  scout: "Send ravens, unseen, to learn what a village holds.",
  reinforce: "Stand guard in your own or an ally's village or oasis.",
  claim_oasis: "Beat an oasis's guard, and add its bonus to your village.",
  found_village: "Send settlers to an empty cell. Everyone sees them go.",
  intercept: "Meet another player's settlers on their way.",
};

export function showSend(stage) {
  const { query } = stage;
  let values = {
    ...query,
    mission: Object.hasOwn(MISSIONS, query.mission) ? query.mission : "raid",
  };
  const oninput = ({ currentTarget }) => {
    values = valuesOf(currentTarget);
    redraw();
    reload();
  };
  const { reload, redraw } = present(stage, {
    load: () => prospects(values),
    draw: (seen) =>
      form(
        { class: "split", oninput, submit: send },
        orders(values.mission, query),
        h(
          "div.stack",
          journey(seen, values.mission),
          BATTLES.includes(values.mission) && odds(seen, values.mission),
        ),
      ),
  });
}

function targetIn({ mission, x, y }) {
  const target = { x: Number.parseInt(x, 10), y: Number.parseInt(y, 10) };
  const onMap = Math.max(Math.abs(target.x), Math.abs(target.y)) <= game.rules.map.radius;
  return onMap && mission !== "intercept" ? target : null;
}

async function prospects(values) {
  const [target, units] = [targetIn(values), countsIn(values, "own.")];
  const route = target && { from: [game.village.x, game.village.y], to: [target.x, target.y] };
  const [map, travel] = await Promise.all([
    target && view("/map", { ...target, radius: 0 }),
    // An army that cannot be quoted gets its refusal when it is sent.
    route &&
      Object.keys(units).length > 0 &&
      quote("travel", { ...route, units }).catch(() => null),
  ]);
  const cell = map?.cells[0];
  const defenders = cell?.animals ?? countsIn(values, "foe.");
  const battle = BATTLES.includes(values.mission) ? await simulate(values, units, defenders) : null;
  return { cell, travel, battle, units };
}

async function send(values) {
  const { mission, march, building } = values;
  const aim =
    mission === "intercept"
      ? { march: Number(march) }
      : { ...targetIn(values), building, arrive_at_ms: arrivalIn(values) };
  await command(mission, { village: game.village.id, units: countsIn(values, "own."), ...aim });
  location.hash = "marches";
}

function orders(mission, query) {
  const { units } = game.village;
  const kinds = Object.keys(game.rules.units).filter((kind) => units[kind]);
  const timed = mission !== "intercept" && game.rules.marches.timed_per_village > 0;
  return card(
    "Orders",
    h(
      "div.inline",
      labelled("Mission", select("mission", Object.keys(MISSIONS), mission)),
      mission === "siege" &&
        labelled("Aim at", select("building", Object.keys(game.rules.buildings))),
      h("div.inline", mission === "intercept" ? party(query) : targetFields(query)),
    ),
    note(MISSIONS[mission]),
    kinds.length
      ? unitFields("own.", kinds, units)
      : empty("helm", "No units are at home.", h("a.button", { href: "#training" }, "Train some")),
    timed &&
      h("details", h("summary", "Arrive at a set time"), h("div.inline", arrivalFields(false))),
    submitButton(`Send: ${title(mission)}`, { disabled: !kinds.length }),
  );
}

function party(query) {
  const parties = game.marches.filter(
    (m) => m.mission === "found_village" && !m.returning && m.player_id !== game.me.id,
  );
  const options = parties.map((march) => [march.id, `Bound for ${coordinates(march)}`]);
  return labelled(
    "Settlers",
    select(
      "march",
      options.length ? options : [["", "None are on their way"]],
      Number(query.march),
      { required: true },
    ),
  );
}

function journey({ cell, travel, units }, mission) {
  const carried = mission === "raid" ? game.rules.combat.raid_carry_percent : 100;
  if (!cell)
    return card(
      "Journey",
      note("Give a target, or pick one on the ", h("a", { href: "#map" }, "map"), "."),
    );
  const room = Object.entries(units).reduce(
    (sum, [kind, n]) => sum + n * game.rules.units[kind].carry,
    0,
  );
  return card(
    "Journey",
    facts(
      ["Target", named(cellName(cell))],
      cell.player_name && ["Held by", named(cell.player_name)],
      ["Travel time", travel ? duration(travel.duration_ms) : "Choose units"],
      travel && ["Arrives", moment(now() + travel.duration_ms)],
      travel &&
        room &&
        BATTLES.includes(mission) && ["Loot at most", number(Math.floor((room * carried) / 100))],
    ),
  );
}

function odds({ cell, battle }, mission) {
  const guess = () =>
    h(
      "details",
      h("summary", "Guess the defenders"),
      countField("Wall", "wall"),
      unitFields("foe.", Object.keys(game.rules.units)),
    );
  return card(
    ["Simulator", h("small", title(mission))],
    cell?.animals
      ? facts(["Animals", army(cell.animals)])
      : h(
          "div",
          note("Only scouts can tell who stands there. This counts those you guess."),
          guess(),
        ),
    forecast(battle),
  );
}
