// How names, numbers and times are written.

import { DAY_MS, game, now } from "./game.js";

const NUMBER = new Intl.NumberFormat("en");

export function number(value) {
  return NUMBER.format(value);
}

/** "great_hall" becomes "Great hall". */
export function title(kind) {
  if (kind === "sql") return "SQL";
  return kind[0].toUpperCase() + kind.slice(1).replaceAll("_", " ");
}

export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function coordinates({ x, y }) {
  return `(${x},\u00a0${y})`;
}

function clockFace(seconds) {
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return parts.map((part, place) => String(part).padStart(place ? 2 : 1, "0")).join(":");
}

/** A stretch of game time, as long as the player will really wait. */
export function duration(gameMs) {
  return clockFace(Math.max(0, Math.ceil(gameMs / game.world.speed / 1000)));
}

export function countdown(atMs) {
  return duration(atMs - now());
}

/** A time by the game's calendar, as in "Day 3, 14:05". */
export function moment(atMs) {
  const time = clockFace(Math.floor((atMs % DAY_MS) / 1000)).slice(0, -3);
  return `Day ${Math.floor(atMs / DAY_MS)}, ${time.padStart(5, "0")}`;
}
