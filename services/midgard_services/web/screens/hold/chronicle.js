// What has happened in a hold. The server streams each event only once, so this browser keeps them.
import { link } from "../../core/api.js";
import { game } from "../../core/game.js";

const MOST_LINES = 50;

// One entry for each player, so a new hold's chronicle replaces the last one's.
function bookmark() {
  return `chronicle ${link.world} ${game.me.id}`;
}

/** Ids start again in a new round. */
function identity(hold) {
  return `${game.world.seed_commitment} ${hold}`;
}

/** Newest first. Lines after `tick` tell of what a restore from backup has undone. */
export function keptChronicle(hold, tick) {
  const kept = JSON.parse(localStorage.getItem(bookmark()));
  return kept?.of === identity(hold) ? kept.lines.filter((line) => line.tick <= tick) : [];
}

export function addToChronicle({ hold, chronicle }, tick, words) {
  chronicle.unshift({ id: (chronicle[0]?.id ?? 0) + 1, tick, words });
  chronicle.splice(MOST_LINES);
  localStorage.setItem(bookmark(), JSON.stringify({ of: identity(hold), lines: chronicle }));
}
