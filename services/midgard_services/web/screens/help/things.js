// What each building and unit is for, in the figures of this world's ruleset.
import { h } from "../../core/dom.js";
import { game, HOUR_MS } from "../../core/game.js";
import { duration, listed, number, plain, title } from "../../core/words.js";
import { iconButton } from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { facts, goods, row, table } from "../../ui/parts.js";

export function levelsInWords(needs = {}) {
  return listed(Object.entries(needs).map(([kind, level]) => `${title(kind)} ${level}`));
}

/** What the `effect` of a building's levels measures, or "" if they have none. */
export function effectOf(kind) {
  const { produces, refines, stores, hides } = game.rules.buildings[kind];
  if (produces) return `${title(produces)} an hour`;
  if (refines) return `Percent more ${refines}`;
  if (stores) return `Room for ${listed(stores)}`;
  if (hides) return "Hides of each resource";
  return { wall: "Defence", market: "Merchants" }[kind] ?? "";
}

export function purposeOf(kind) {
  const { buildings, units, villages, combat, trade, oases, conquest } = game.rules;
  const { produces, refines, stores, hides, training_time_cut_percent: cut } = buildings[kind];
  const trained = Object.keys(units).filter((unit) => units[unit].trained_at === kind);
  const uses = [
    [produces, () => `Produces ${produces}, day and night.`],
    [refines, () => `Raises the village's production of ${refines}.`],
    [stores, () => `Stores ${listed(stores)}. What does not fit is lost.`],
    [hides, () => "Hides some of each resource from looters."],
    [trained.length, () => `Trains ${listed(trained.map(plain))}.`],
    [cut, () => `Each level trains ${cut}% faster.`],
    [kind === "great_hall", () => `Each level builds ${villages.build_time_cut_percent}% faster.`],
    [
      kind === "wall",
      () => `Fights too, and each level adds ${combat.wall_bonus_percent}% to the defence.`,
    ],
    [kind === "market", () => `Gives merchants, who each carry ${number(trade.merchant_carry)}.`],
    [
      kind === oases.slot_building,
      () => `Levels ${listed(oases.slot_levels.map(String))} each let the village hold an oasis.`,
    ],
    [kind === conquest?.building, () => "While it stands, the village cannot be conquered."],
  ];
  return uses.flatMap(([applies, words]) => (applies ? words() : [])).join(" ");
}

export function aboutBuilding(kind) {
  const { needs, levels } = game.rules.buildings[kind];
  const effect = effectOf(kind);
  const opened = Object.entries(game.rules.buildings)
    .filter(([, other]) => other.needs?.[kind])
    .map(([name, other]) => `${title(name)} at level ${other.needs[kind]}`);
  const line = ([level, terms]) =>
    row([
      level,
      goods(terms),
      duration(terms.seconds * 1000),
      terms.population,
      ...(effect ? [number(terms.effect)] : []),
    ]);
  return [
    h("p", purposeOf(kind)),
    facts(needs && ["Needs", levelsInWords(needs)], opened.length && ["Opens", listed(opened)]),
    table(
      ["Level", "Cost", "Time", "Population", ...(effect ? [effect] : [])],
      Object.entries(levels).map(line),
    ),
  ];
}

function useOf({ role, unit_class: kind, attack, v_infantry, v_cavalry }) {
  const { combat, settling, sieges } = game.rules;
  const byRole = {
    ram: `Every ${combat.rams_per_wall_level} lower the wall by a level for the battle${sieges ? ", and they damage it for good" : ""}.`,
    catapult: "In a siege, it takes levels off the building that you aim at.",
    settler: `${settling.settlers} of them found a new village.`,
    hero: "A mighty fighter, who must go along to claim an oasis.",
    chieftain: "In a conquest, it lowers a village's loyalty until the village is yours.",
  };
  if (kind === "scout") return "Spies on a village unseen, and keeps other ravens out of yours.";
  const isAttacker = 2 * attack > v_infantry + v_cavalry;
  return byRole[role] ?? `${title(kind)}, better at ${isAttacker ? "attacking" : "defending"}.`;
}

export function aboutUnit(kind) {
  const unit = game.rules.units[kind];
  return [
    h("p", useOf(unit)),
    facts(
      ["Attack", unit.attack],
      ["Defence", `${unit.v_infantry} against infantry, ${unit.v_cavalry} against cavalry`],
      ["Speed", `${unit.speed} fields an hour, or one in ${duration(HOUR_MS / unit.speed)}`],
      ["Carries", unit.carry],
      ["Eats", `${unit.upkeep} wheat an hour`],
      ["Cost", goods(unit)],
      ["Trained at", `${title(unit.trained_at)} ${unit.level}`],
    ),
  ];
}

/** Opens the help on a building or a unit over the screen, so that nothing typed there is lost. */
export function helpButton(kind, about) {
  return iconButton("help", `About ${plain(kind)}`, () => {
    ask({ heading: title(kind), content: about(kind), agree: "Close", refuse: null });
  });
}
