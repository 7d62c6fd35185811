// How names, numbers and times are written.

import { DAY_MS, game, now } from "./game.js";

const NUMBER = new Intl.NumberFormat("en");
const LIST = new Intl.ListFormat("en-GB");
const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

export function number(value) {
  return NUMBER.format(value);
}

/** "great_hall" becomes "Great hall". */
export function title(kind) {
  if (kind === "sql") return "SQL";
  return kind[0].toUpperCase() + kind.slice(1).replaceAll("_", " ");
}

/** "great_hall" becomes "great hall". */
export function plain(kind) {
  return kind.replaceAll("_", " ");
}

export function counted(count, noun, plural = `${noun}s`) {
  return `${number(count)} ${count === 1 ? noun : plural}`;
}

export function listed(words) {
  return LIST.format(words);
}

/** Goods or units in a sentence, as in "70 wood and 90 clay". */
export function amounts(counts) {
  const some = Object.entries(counts).filter(([, count]) => count);
  return listed(some.map(([kind, count]) => `${number(count)} ${plain(kind)}`)) || "nothing";
}

/** A player's words in a sentence. The marks keep them from reordering what is around them. */
export function isolated(name) {
  return `\u2068${name}\u2069`;
}

/** A village by its name and cell, since many have the same name. */
export function villageName(village) {
  return village ? `${isolated(village.name)} ${coordinates(village)}` : "a former village";
}

/** A time by the player's own clock. */
export function date(rfc3339) {
  return DATE.format(new Date(rfc3339));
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
  return realDuration(gameMs / game.world.speed);
}

export function realDuration(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const days = Math.floor((seconds * 1000) / DAY_MS);
  if (days < 2) return clockFace(seconds);
  return `${days}\u00a0days ${clockFace(seconds - (days * DAY_MS) / 1000)}`;
}

export function countdown(atMs) {
  return duration(atMs - now());
}

/** A time by the game's calendar, as in "Day 3, 14:05". */
export function moment(atMs) {
  const time = clockFace(Math.floor((atMs % DAY_MS) / 1000)).slice(0, -3);
  return `Day ${Math.floor(atMs / DAY_MS)}, ${time.padStart(5, "0")}`;
}
