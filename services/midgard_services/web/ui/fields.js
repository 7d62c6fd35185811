// The fields that orders for marches share.
import { each, h } from "../core/dom.js";
import { DAY_MS, game, now } from "../core/game.js";
import { number, title } from "../core/words.js";
import { button, field } from "./controls.js";
import { icon } from "./icons.js";

export function targetFields({ x, y }) {
  const { radius } = game.rules.map;
  const coordinate = { type: "number", min: -radius, max: radius };
  return [
    field("X", "x", { ...coordinate, value: x }),
    field("Y", "y", { ...coordinate, value: y }),
  ];
}

/** The cell that `x` and `y` name, or null if they name none on the map. */
export function cellIn(values) {
  const [x, y] = [values.x, values.y].map((text) => Number.parseInt(text, 10));
  return Math.max(Math.abs(x), Math.abs(y)) <= game.rules.map.radius ? { x, y } : null;
}

export function arrivalFields(required) {
  return [
    field("Arrive on day", "day", { type: "number", min: 0, placeholder: today(), required }),
    field("At game time", "time", { type: "time", step: 1, required }),
  ];
}

function today() {
  return Math.floor(now() / DAY_MS);
}

export function arrivalIn({ day, time = "" }) {
  if (!day && !time) return undefined;
  const [hours, minutes = 0, seconds = 0] = time.split(":").map(Number);
  return Number(day || today()) * DAY_MS + ((hours * 60 + minutes) * 60 + seconds) * 1000;
}

/** Types into a field of a form, as the player would. */
export function enter(input, value) {
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * A count for each of `kinds`, named `prefix` and the kind. Given those `available`, each has a
 * button that takes them all. `first` has the first values, by name.
 */
export function unitFields(prefix, kinds, { available, first = {} } = {}) {
  const takeAll = (count) => (control) => enter(control.parentNode.querySelector("input"), count);
  const line = (kind) => {
    const [name, max] = [prefix + kind, available && (available[kind] ?? 0)];
    const input = { name, type: "number", min: 0, max, placeholder: 0, value: first[name] };
    return h(
      "div.unit",
      h("label", icon(kind), h("span", title(kind)), h("input", input)),
      available && button(`All ${number(max)}`, takeAll(max)),
    );
  };
  return h("div.units", each(kinds, line));
}

/** Counts by kind as the values of such fields, for an address or for `first`. */
export function prefixed(prefix, counts) {
  return Object.fromEntries(Object.entries(counts).map(([kind, n]) => [prefix + kind, n]));
}

export function kindsAtHome(village = game.village) {
  return Object.keys(game.rules.units).filter((kind) => village.units[kind]);
}
