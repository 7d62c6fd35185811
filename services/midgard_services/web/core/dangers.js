// What threatens any of the player's villages, whichever one is chosen.
import { game, HOUR_MS, isSameCell, now } from "./game.js";

const ATTACKS = ["attack", "raid", "siege", "conquer", "intercept", "claim_oasis"];
const FAMINE_WARNING_MS = 12 * HOUR_MS;

export function isHostile({ mission, returning }) {
  return !returning && ATTACKS.includes(mission);
}

/** The attacks on a village, its oases, its settlers, and its units at Yggdrasil. */
export function threatsTo({ incoming, oases, garrisons }) {
  const outposts = [...oases, ...garrisons.filter(({ x, y }) => !x && !y)];
  const isAimedHere = (march) =>
    incoming.some(({ id }) => id === march.id) ||
    (march.mission !== "intercept" && outposts.some((cell) => isSameCell(cell, march)));
  return game.marches.filter(
    (march) => isHostile(march) && march.player_id !== game.me.id && isAimedHere(march),
  );
}

/** What one of `threatsTo(village)` would strike: "village", "oasis", "settlers" or "garrison". */
export function preyOf(march, village) {
  if (march.mission === "intercept") return "settlers";
  if (isSameCell(village, march)) return "village";
  return village.oases.some((oasis) => isSameCell(oasis, march)) ? "oasis" : "garrison";
}

/** The attacks on all that the player has, the soonest first. */
export function threats() {
  return [...new Set(game.villages.flatMap(threatsTo))].sort((a, b) => a.arrives_ms - b.arrives_ms);
}

export function facesFamine({ famine_ms }) {
  return famine_ms !== null && famine_ms - now() < FAMINE_WARNING_MS;
}

/** The villages whose units will soon starve, the soonest first. */
export function famines() {
  return game.villages.filter(facesFamine).sort((a, b) => a.famine_ms - b.famine_ms);
}
