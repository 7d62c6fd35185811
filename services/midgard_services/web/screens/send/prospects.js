// What would come of the march on the form: its journey, what stands in its way, and its battle.
import { onProblem, quote, view } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { game, now } from "../../core/game.js";
import { inWords } from "../../core/refusals.js";
import { coordinates, countdown, duration, moment, plain, title } from "../../core/words.js";
import { countField, countsIn } from "../../ui/controls.js";
import { arrivalIn, cellIn, unitFields } from "../../ui/fields.js";
import { card, facts, named, note, playerLink, warning } from "../../ui/parts.js";
import { cellName } from "../map/panel.js";
import { battleMissions, forecast, simulate } from "../simulator/forecast.js";
import { defendersAt, lastScouted } from "./defenders.js";

export function partyIn({ mission, march }) {
  return mission === "intercept" && game.marches.find(({ id }) => id === Number(march));
}

/** The target view of the cell that is marched on, or of the home of the settlers to be met. */
function targetOf(values) {
  const party = partyIn(values);
  const aim =
    values.mission === "intercept" ? party && { x: party.from_x, y: party.from_y } : cellIn(values);
  return aim && view("/target", { ...aim, village: game.village.id });
}

export async function prospects(values) {
  const [target, party] = [await targetOf(values), partyIn(values)];
  if (!target) return { values };
  const units = countsIn(values, "own.");
  const isBattle = battleMissions().includes(values.mission);
  const [map, travel, scouted] = await Promise.all([
    !party && view("/map", { x: target.x, y: target.y, radius: 0 }),
    Object.keys(units).length > 0 && travelOf(units, target, party),
    isBattle && !party && target.kind.endsWith("village") && lastScouted(target),
  ]);
  const seen = { values, target, party, travel, scouted, cell: map?.cells?.[0] };
  const defenders = isBattle && defendersAt(seen, values);
  const battle = defenders && (await simulate(termsOf(values, units, target, defenders)));
  return { ...seen, defenders, battle: battle && { ...battle, mostStored: defenders.mostStored } };
}

function travelOf(units, target, party) {
  const from = [game.village.x, game.village.y];
  const asked = party
    ? quote("interception", {
        from,
        units,
        at_ms: Math.max(now(), party.departed_ms),
        party_from: [party.from_x, party.from_y],
        party_to: [party.x, party.y],
        departed_ms: party.departed_ms,
        arrives_ms: party.arrives_ms,
      })
    : quote("travel", { from, to: [target.x, target.y], units });
  return asked.catch(onProblem((error) => ({ problem: inWords(error) })));
}

function termsOf({ mission, building }, attackers, target, { units, wall, buildings, exposed }) {
  if (mission === "scout") {
    const isScout = ([kind]) => game.rules.units[kind]?.unit_class === "scout";
    return {
      mission,
      attackers,
      defenders: Object.fromEntries(Object.entries(units).filter(isScout)),
    };
  }
  return {
    mission,
    attackers,
    defenders: units,
    wall,
    exposed,
    attacker_population: target.attacker_population,
    defender_population: target.defender_population,
    at_war: target.at_war,
    building_level: Math.max(0, ...(buildings?.[building] ?? [])),
  };
}

/** Why the march would be refused, as far as can be told beforehand. */
function obstacle({ values: { mission }, target, party, travel }) {
  if (travel?.problem) return travel.problem;
  if (party) return travel?.duration_ms === null && inWords({ code: "cannot_intercept" });
  if (!battleMissions().includes(mission)) return null;
  const { protection, next_attack_ms, next_raid_ms } = target;
  if (protection && !(mission === "scout" && protection.reason === "small")) {
    const limit = game.rules.fair_play?.protected_under_population;
    return inWords({ code: "target_protected", facts: { ...protection, limit } });
  }
  if (mission === "conquer" && !target.conquerable) return "This cannot be conquered.";
  const until_ms = mission === "raid" ? next_raid_ms : mission !== "scout" && next_attack_ms;
  return until_ms && inWords({ code: "attack_cooldown", facts: { until_ms } });
}

function times({ values, travel }) {
  const way = travel?.duration_ms;
  if (!Number.isInteger(way)) return [!travel && ["Travel time", "Choose units"]];
  const [earliest, wanted] = [now() + way, arrivalIn(values)];
  const lines = [["Travel time", duration(way)]];
  if (travel.cell)
    lines.push(["Meets them near", coordinates({ x: travel.cell[0], y: travel.cell[1] })]);
  if (wanted === undefined) return [...lines, ["Arrives", moment(earliest)]];
  if (wanted < earliest)
    return [...lines, ["Arrives", h("span.bad", `Not before ${moment(earliest)}`)]];
  return [
    ...lines,
    ["Leaves", `${moment(wanted - way)}, in ${countdown(wanted - way)}`],
    ["Arrives", moment(wanted)],
  ];
}

export function journey(seen) {
  const { target, cell } = seen;
  if (!target)
    return card(
      "Journey",
      note("Give a target, or pick one on the ", h("a", { href: "#map" }, "map"), "."),
    );
  const why = obstacle(seen);
  return card(
    "Journey",
    facts(
      cell && ["Target", named(cellName(cell))],
      cell?.player_name && ["Held by", playerLink({ id: cell.player_id, name: cell.player_name })],
      ...times(seen),
    ),
    why && warning(why),
  );
}

function morale({ attacker_population: ours, defender_population: theirs }) {
  if (!theirs || theirs >= ours) return null;
  const percent = Math.max(
    game.rules.combat.least_morale_percent,
    Math.round((100 * theirs) / ours),
  );
  return note(`Against a smaller player, morale cuts your attack and loot to ${percent}%.`);
}

function bar({ values, defenders }) {
  const building = values.mission === "conquer" && game.rules.conquest.building;
  const stands = building && defenders?.buildings?.[building]?.some(Boolean);
  return stands && `Your ravens saw a ${plain(building)} there. Raze it with a siege first.`;
}

/** Why the march looks hopeless, if it does. */
export function doubtAbout(seen) {
  return bar(seen) || (seen.battle?.winner === "defender" && "The forecast is a defeat.");
}

function sway() {
  const { loyalty, least_taken, most_taken, building } = game.rules.conquest;
  return note(
    `After a victory, each chieftain takes ${least_taken} to ${most_taken} of the village's ${loyalty} loyalty, but none while a ${plain(building)} stands.`,
  );
}

export function odds(seen, first) {
  const { values, target, defenders, battle } = seen;
  const { mission } = values;
  const unknown = target && "The defenders are unknown. Scout the target, or guess them below.";
  return card(
    ["Forecast", h("small", title(mission))],
    note(defenders?.source ?? unknown ?? "It needs a target."),
    mission === "conquer" && sway(),
    bar(seen) && warning(bar(seen)),
    defenders && [
      mission === "scout" ? note("Only other ravens fight ravens.") : morale(target),
      forecast(battle, target.kind === "player_village"),
      battle?.defender_population > 0 &&
        note("This uses today's populations, which may change during the march."),
    ],
    h(
      "details",
      h("summary", "Guess the defenders"),
      mission !== "intercept" && countField("Wall", "wall", { value: first.wall }),
      unitFields("foe.", Object.keys(game.rules.units), { first }),
    ),
  );
}
