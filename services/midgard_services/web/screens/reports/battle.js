// The inside of a battle's report, and of a scout's.

import { h } from "../../core/dom.js";
import { number, title } from "../../core/words.js";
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

export function battleDetails({ attacker, defenders, odds, loot, bombardment, cell }, atlas) {
  const unopposed = defenders
    ? "Nobody stood in their way."
    : "Nobody came back to tell of the defenders.";
  const guard = cell === "oasis" ? "Animals" : "The guard";
  const side = ({ player, units, survivors }) =>
    forceTable(player ? named(atlas.player(player)) : guard, units ?? {}, survivors ?? {});
  const shot =
    bombardment &&
    `${title(bombardment.building)} ${bombardment.hit ? "lost a level" : "was missed"}`;
  return [
    h(
      "div.halves",
      side(attacker),
      h("div.stack", defenders?.length ? defenders.map(side) : note(unopposed)),
    ),
    facts(
      loot && ["Loot", goods(loot)],
      odds?.wall && ["Wall", `Level ${odds.wall}`],
      shot && ["Catapults", shot],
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
