// Attack plans, which tell each member when to leave so that all arrive together.

import { h } from "../../core/dom.js";
import { command, game } from "../../core/game.js";
import { countdown, moment } from "../../core/words.js";
import { button, form, order, submitButton } from "../../ui/controls.js";
import { army, card, empty, entry, named, note, place } from "../../ui/parts.js";
import { toast } from "../../ui/toast.js";
import { arrivalFields, arrivalIn, targetFields } from "../army/fields.js";
import { isAtLeast } from "./roles.js";

export function plans(data) {
  const mayPlan = isAtLeast(data.membership, "thane");
  const standing = data.plans.map((each) => plan(each, data.atlas, mayPlan));
  return h(
    "div.split",
    h(
      "div.stack",
      standing.length ? standing : card("Plans", empty("map", "No attack is planned.")),
    ),
    mayPlan && planning(data.members.flatMap((member) => member.villages)),
  );
}

function plan({ id, x, y, arrives_ms, marches }, atlas, mayPlan) {
  async function join({ village_id: village, units }) {
    await command("attack", { village, x, y, units, arrive_at_ms: arrives_ms });
    toast("Your march will leave by itself, in time.");
    location.hash = "marches";
  }
  const line = (march) =>
    entry(
      "swords",
      [named(atlas.player(march.player_id)), h("small", `Leaves in ${countdown(march.leaves_ms)}`)],
      army(march.units),
      march.player_id === game.me.id && button("Order my march", () => join(march)),
    );
  return card(
    [h("span", "Attack on ", place({ x, y })), h("small", moment(arrives_ms))],
    h("ul", marches.map(line)),
    mayPlan && h("div.actions", order("Drop the plan", "cancel_plan", { plan: id })),
  );
}

function planning(villages) {
  const armed = villages.filter(({ units }) => Object.keys(units).length);
  const submit = (values) =>
    command("plan_attack", {
      x: Number(values.x),
      y: Number(values.y),
      arrive_at_ms: arrivalIn(values),
      members: armed
        .filter(({ id }) => values[id])
        .map(({ id, units }) => ({ village: id, units })),
    });
  const choice = ({ id, name, units }) =>
    h(
      "label.choice",
      { key: id },
      h("input", { type: "checkbox", name: id }),
      named(name),
      army(units),
    );
  return card(
    "Plan an attack",
    form(
      { class: "stack", submit },
      h("div.inline", targetFields({})),
      h("div.inline", arrivalFields(true)),
      h("div.stack", armed.length ? armed.map(choice) : note("No member has units at home.")),
      submitButton("Make the plan", { disabled: !armed.length }),
    ),
  );
}
