// The inside of a battle's report, and of a scout's.

import { h } from "../../core/dom.js";
import { number, plain, title } from "../../core/words.js";
import { army, chip, facts, goods, named, note, row, table } from "../../ui/parts.js";

export function forceTable(heading, units, survivors) {
  const line = ([kind, count]) => {
    const left = survivors[kind] ?? 0;
    return row([
      chip(kind, title(kind)),
      number(count),
      h("span", { class: left < count && "bad" }, number(count - left)),
      number(left),
    ]);
  };
  const lines = Object.entries(units).map(line);
  return h(
    "div.force",
    table([heading, "Fought", "Fell", "Left"], lines.length ? lines : row(["Nobody", "", "", ""])),
  );
}

function absence({ defenders, odds }) {
  if (!defenders) return "Nobody came back to tell of the defenders.";
  return odds?.wall
    ? "No units defended it, so its wall fought alone."
    : "Nobody stood in their way.";
}

function shotInWords({ building, chance_percent, roll, hit }) {
  if (hit) return `${title(building)} lost a level`;
  if (roll < chance_percent) return `No ${plain(building)} stood there to be hit`;
  return `They aimed for a ${plain(building)} with a chance of ${chance_percent}%, and hit nothing`;
}

function damageInWords({ building, level_before: before, level_after: after }) {
  if (!before) return `No ${plain(building)} stood there to be hit`;
  return `${title(building)} ${after < before ? `fell from level ${before} to ${after}` : `held at level ${before}`}`;
}

export function battleDetails(battle, atlas) {
  const { attacker, defenders, odds, loot, bombardment, damage = [], cell } = battle;
  const guard = cell === "oasis" ? "Animals" : "The guard";
  const side = ({ player, units, survivors }) =>
    forceTable(player ? named(atlas.player(player)) : guard, units ?? {}, survivors ?? {});
  return [
    h(
      "div.halves",
      side(attacker),
      h("div.stack", defenders?.length ? defenders.map(side) : note(absence(battle))),
    ),
    facts(
      loot && ["Loot", goods(loot)],
      odds?.wall && ["Wall", `Level ${odds.wall}`],
      bombardment && ["Catapults", shotInWords(bombardment)],
      ...damage.map((each) => ["Engines", damageInWords(each)]),
    ),
  ];
}

export function scoutDetails({ stock, units, buildings }) {
  const built = Object.entries(buildings).filter(([, levels]) => levels.some(Boolean));
  return facts(
    ["Stock", goods(stock)],
    ["Units", army(units)],
    [
      "Buildings",
      h(
        "span.chips",
        built.map(([kind, levels]) => chip(kind, `${title(kind)} ${levels.join(", ")}`)),
      ),
    ],
  );
}
