// The fields that orders for marches share.

import { h } from "../../core/dom.js";
import { DAY_MS, game } from "../../core/game.js";
import { number, title } from "../../core/words.js";
import { button, field } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";

export function targetFields({ x, y }) {
  const { radius } = game.rules.map;
  const coordinate = { type: "number", min: -radius, max: radius };
  return [
    field("X", "x", { ...coordinate, value: x }),
    field("Y", "y", { ...coordinate, value: y }),
  ];
}

export function arrivalFields(required) {
  return [
    field("Arrive on day", "day", { type: "number", min: 0, required }),
    field("At game time", "time", { type: "time", step: 1, required }),
  ];
}

export function arrivalIn({ day, time }) {
  if (!day && !time) return undefined;
  const [hours, minutes = 0, seconds = 0] = time.split(":").map(Number);
  return Number(day) * DAY_MS + ((hours * 60 + minutes) * 60 + seconds) * 1000;
}

/** A count for each of `kinds`. Given those `available`, each has a button that takes them all. */
export function unitFields(prefix, kinds, available) {
  const takeAll = (count) => (control) => {
    const input = control.parentNode.querySelector("input");
    input.value = count;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const line = (kind) =>
    h(
      "div.unit",
      { key: kind },
      h(
        "label",
        icon(kind),
        h("span", title(kind)),
        h("input", {
          name: prefix + kind,
          type: "number",
          min: 0,
          max: available?.[kind],
          placeholder: 0,
        }),
      ),
      available && button(`All ${number(available[kind])}`, takeAll(available[kind])),
    );
  return h("div.units", kinds.map(line));
}
