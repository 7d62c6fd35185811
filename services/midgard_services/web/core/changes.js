// How the world's rules differ from those that this browser last showed.
import { link } from "./api.js";
import { game } from "./game.js";

let compared = { rules: null, changes: [] };

function bookmark() {
  return `rules ${link.world} ${game.world.seed_commitment}`;
}

/** Each has the `path` of a figure, and its value `before` and `after`, if it had one. */
export function ruleChanges() {
  if (compared.rules !== game.rules) {
    const known = JSON.parse(localStorage.getItem(bookmark()));
    if (!known) acceptRules();
    compared = { rules: game.rules, changes: known ? differences([], known, game.rules) : [] };
  }
  return compared.changes;
}

export function acceptRules() {
  localStorage.setItem(bookmark(), JSON.stringify(game.rules));
  compared = { rules: game.rules, changes: [] };
}

function differences(path, before, after) {
  if (before?.constructor !== Object || after?.constructor !== Object) {
    return JSON.stringify(before) === JSON.stringify(after) ? [] : [{ path, before, after }];
  }
  return Object.keys({ ...before, ...after }).flatMap((key) =>
    differences([...path, key], before[key], after[key]),
  );
}
