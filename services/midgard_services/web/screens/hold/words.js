// What a hold's people, buildings, skills and events are called, and what they do.
import { game } from "../../core/game.js";
import { counted, listed, number, plain, title } from "../../core/words.js";

// The lengths of the two lists have no common factor, so a name repeats only after 667 ids.
const NAMES =
  "Arne Bera Dagny Egil Frida Gorm Hild Ivar Jorunn Ketil Liv Modi Njal Orm Ragna Sif Toke Ulf Vigdis Yrsa Asa Bodil Einar Gunnar Halla Knut Leif Runa Sten".split(
    " ",
  );
const BYNAMES =
  "Bold Red Quiet Tall Wise Grim Fair Lucky Swift Stout Black Young Old Keen Wild Kind Proud Sly Grey Loud Lean Brave Pale".split(
    " ",
  );

export function nameOf(id) {
  return `${NAMES[id % NAMES.length]} the ${BYNAMES[id % BYNAMES.length]}`;
}

export function clock(ticks) {
  const seconds = Math.max(0, Math.ceil(ticks / game.rules.holds.ticks_per_second));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function natureOf(kind) {
  const { repairs, patrols, range, curiosity } = game.rules.holds.classes[kind];
  if (repairs) return "mend buildings";
  if (patrols) return "patrol the town";
  if (curiosity[0] >= 50) return "explore by themselves, and shoot from afar";
  return range > 5 ? "strike hard from afar" : "fight at close quarters";
}

/** What a kind of building does at a level. */
export function effectAt(kind, level) {
  const { buildings, town, castle, weapons, armour, skills } = game.rules.holds;
  if (kind === "castle")
    return `If it falls, the hold is lost. It has ${counted(castle.lodges, "bed")}.`;
  if (kind === "road") return "Speeds up walking. Drag to lay many. Enemies trample it.";
  const { recruits, pays, lodges, shoots, sells_gear, teaches } = buildings[kind] ?? {};
  const at = level - 1;
  if (recruits) return `Keeps ${counted(town.houses, plain(recruits))}, who ${natureOf(recruits)}.`;
  if (pays) return `Pays ${pays[at]} gold every ${clock(town.pay_ticks)}.`;
  if (lodges) return `Has ${lodges[at]} beds, where the hurt heal.`;
  if (shoots) return `Shoots enemies within ${town.shot_range} tiles, for ${shoots[at]} damage.`;
  if (sells_gear) {
    return `Sells weapons (+${weapons[at]?.bonus_percent}% damage) and armour (−${armour[at]?.bonus_percent}% taken). What adventurers pay goes to your treasury.`;
  }
  if (!teaches) return "An ornament. It does nothing.";
  return `Teaches ${listed(
    Object.keys(skills)
      .filter((name) => skills[name].level <= level)
      .map(plain),
  )}.`;
}

export function skillEffect({ damage_percent, armour_percent, xp_percent, rest_percent, sight }) {
  const effects = [
    damage_percent && `deal ${damage_percent}% more damage`,
    armour_percent && `take ${armour_percent}% less damage`,
    xp_percent && `learn ${xp_percent}% faster`,
    rest_percent && `heal ${rest_percent}% faster`,
    sight && `see ${sight} tiles further`,
  ];
  return `All ${listed(effects.filter(Boolean))}`;
}

/** As in "Kill the troll". */
export function bountyName({ kind, target, x, y }, picture) {
  if (kind === "explore") return `Explore to the ${bearing({ x, y }, picture)}`;
  if (target <= game.rules.holds.strongholds.length)
    return `Raze the stronghold to the ${bearing({ x, y }, picture)}`;
  const thing = [...picture.enemies, ...picture.buildings].find(({ id }) => id === target);
  return `${title(kind)} the ${plain(thing?.kind ?? "enemy")}`;
}

export function sighting(stronghold, picture) {
  return `A stronghold is found to the ${bearing(stronghold, picture)}.`;
}

const BEARINGS = [
  "east",
  "south-east",
  "south",
  "south-west",
  "west",
  "north-west",
  "north",
  "north-east",
];

export function bearing({ x, y }, { land }) {
  const middle = land.length / 2;
  return BEARINGS.at(Math.round(Math.atan2(y - middle, x - middle) / (Math.PI / 4)));
}

const CLOSINGS = {
  earned: ({ earners, reward }) => `${listed(earners.map(nameOf))} earned ${number(reward)} gold`,
  withdrawn: ({ reward }) => `${number(reward)} gold came back`,
  building_fell: ({ reward }) => `its building fell, and ${number(reward)} gold came back`,
  unearned: ({ reward }) => `nobody earned it, and ${number(reward)} gold came back`,
};

const TIDINGS = {
  adventurer_recruited: (e) => `${nameOf(e.adventurer)}, a ${plain(e.kind)}, has come.`,
  adventurer_died: (e) =>
    `${nameOf(e.adventurer)}, a ${plain(e.kind)} of level ${e.level}, has fallen.`,
  gear_bought: (e) =>
    `${nameOf(e.adventurer)} paid you ${e.gold?.[0].amount ?? 0} gold for ${e.slot === "weapon" ? "a weapon" : "armour"}.`,
  building_fell: (e) => e.kind !== "road" && `The ${plain(e.kind)} has been destroyed.`,
  building_placed: (e) => e.kind !== "road" && `The ${plain(e.kind)} stands.`,
  building_improved: (e, { buildings }) =>
    `The ${plain(buildings.find(({ id }) => id === e.building)?.kind ?? "building")} is now at level ${e.level}.`,
  skill_researched: (e) => `Your adventurers now know ${plain(e.skill)}.`,
  bounty_closed: (e) =>
    CLOSINGS[e.outcome] && `The bounty to ${e.kind} is over: ${CLOSINGS[e.outcome](e)}.`,
  stronghold_razed: (e) =>
    `A stronghold is razed, and pays its tribute to your village. ${e.left} left.`,
};

/** An event as a line of the chronicle, or nothing if it is too small to tell. */
export function tiding(event, picture) {
  return TIDINGS[event.type]?.(event, picture);
}
