// The next wave's size and origin, worked out from the rules. The picture gives only its tick.
import { game } from "../../core/game.js";
import { counted, listed } from "../../core/words.js";
import { bearing } from "./words.js";

/** The strongholds whose turn it is, each with its wave's `size`, and its `site` once it is found. */
function senders({ next_wave_tick, strongholds: found }) {
  const { strongholds, foes } = game.rules.holds;
  return strongholds.flatMap(({ first_wave_tick }, index) => {
    const earlier = (next_wave_tick - first_wave_tick) / foes.wave_ticks;
    if (earlier < 0 || !Number.isInteger(earlier)) return [];
    const size = foes.first_wave_size + Math.floor((earlier * foes.wave_growth_percent) / 100);
    return { size, site: found.find(({ id }) => id === index + 1) };
  });
}

export function waveWarning(picture) {
  const isAnyHidden = picture.strongholds.length < picture.strongholds_left;
  const isAnyRazed = picture.strongholds_left < game.rules.holds.strongholds.length;
  const due = senders(picture).filter(({ site }) => site || isAnyHidden);
  // A hold that was founded under other rules may keep another timetable.
  if (!due.length) return "A wave of enemies is about to set out for your castle.";
  // The picture leaves out a razed stronghold just as it does a hidden one.
  const isUnsure = isAnyRazed && due.length > 1 && due.some(({ site }) => !site);
  const size = due.reduce((sum, each) => sum + each.size, 0);
  const origins = due.map(({ site }) =>
    site ? `the ${bearing(site, picture)}` : "a stronghold that you have not found",
  );
  return `A wave of ${isUnsure ? "up to " : ""}${counted(size, "enemy", "enemies")} is about to set out from ${listed(new Set(origins))}.`;
}
