// Who is thought to stand at a target, and how the player knows. A forecast is no better than this.
import { view } from "../../core/api.js";
import { game, isSameCell, RESOURCES } from "../../core/game.js";
import { moment } from "../../core/words.js";
import { countsIn } from "../../ui/controls.js";

const REPORTS_SEARCHED = 200;

/** The latest report of the player's ravens on a cell, if it is still the same owner's. */
export async function lastScouted(target) {
  const { reports } = await view("/reports", { types: "village_scouted", limit: REPORTS_SEARCHED });
  return reports.find(
    ({ event }) => isSameCell(event, target) && event.owner === (target.player_id ?? 0),
  );
}

/** Gives `units`, `wall`, `source` in words and, if known, `buildings` and `exposed`. Or else null. */
export function defendersAt({ cell, target, scouted }, values) {
  const known = scouted ? fromReport(scouted) : usualAt(cell, target);
  const isGuessed = Object.entries(values).some(
    ([name, text]) => name.startsWith("foe.") && text !== "",
  );
  if (!isGuessed && !values.wall) return known;
  return {
    ...known,
    units: isGuessed ? countsIn(values, "foe.") : (known?.units ?? {}),
    wall: Number(values.wall || (known?.wall ?? 0)),
    source: "This counts the defenders that you guess.",
  };
}

function fromReport({ at_ms, event }) {
  return {
    units: event.units,
    wall: Math.max(0, ...(event.buildings.wall ?? [])),
    buildings: event.buildings,
    exposed: event.owner ? exposedIn(event) : undefined,
    source: `This counts what your ravens saw on ${moment(at_ms)}. It may have changed since.`,
  };
}

function usualAt(cell, target) {
  const { npc, yggdrasil } = game.rules;
  if (!cell || target.player_id) return null;
  if (cell.kind === "oasis")
    return {
      units: cell.animals ?? {},
      wall: 0,
      mostStored: RESOURCES.length * game.rules.oases.wild_stock,
      source: "This counts the animals that are there now.",
    };
  if (cell.kind === "yggdrasil")
    return { ...yggdrasil, source: "This counts its guard at full strength." };
  if (!target.tier) return null;
  const guard = Object.entries(npc.units_per_tier_squared).map(([kind, n]) => [
    kind,
    n * target.tier ** 2,
  ]);
  return {
    units: Object.fromEntries(guard),
    wall: Math.max(0, target.tier - npc.wall_below_tier),
    source: `This counts the usual guard of a free village of tier ${target.tier}.`,
  };
}

/** The part of a scouted stock that is neither hidden nor out of a looter's reach. */
function exposedIn({ stock, buildings }) {
  const { combat, villages } = game.rules;
  const total = (counts) =>
    Object.entries(buildings)
      .filter(([kind]) => counts(game.rules.buildings[kind]))
      .flatMap(([kind, levels]) =>
        levels.map((level) => game.rules.buildings[kind].levels[level]?.effect ?? 0),
      )
      .reduce((sum, effect) => sum + effect, 0);
  const hidden = total(({ hides }) => hides);
  const reached = (kind) => {
    const capacity = total(({ stores }) => stores?.includes(kind)) || villages.bare_capacity;
    return Math.min(
      stock[kind] - hidden,
      Math.floor((capacity * combat.exposed_capacity_percent) / 100),
    );
  };
  const some = RESOURCES.map((kind) => [kind, reached(kind)]).filter(([, amount]) => amount > 0);
  return some.length ? Object.fromEntries(some) : undefined;
}
