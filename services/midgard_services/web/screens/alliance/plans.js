// Attack plans, which tell each member when to leave so that all arrive together.
import { each, h } from "../../core/dom.js";
import { game, now } from "../../core/game.js";
import { protectionQuestion } from "../../core/protection.js";
import { countdown, counted, moment, villageName } from "../../core/words.js";
import { act, countsIn, form, order, refuse, submitButton } from "../../ui/controls.js";
import {
  arrivalFields,
  arrivalIn,
  cellIn,
  kindsAtHome,
  prefixed,
  targetFields,
  unitFields,
} from "../../ui/fields.js";
import { army, card, empty, entry, list, named, note, place, warning } from "../../ui/parts.js";
import { isAtLeast } from "./roles.js";

export function plans({ membership, plans: standing, members, atlas }) {
  const mayPlan = isAtLeast(membership, "thane");
  const villages = members.flatMap((member) =>
    member.villages.map((village) => ({ ...village, owner: member.name })),
  );
  return h(
    "div.split",
    h(
      "div.stack",
      each(standing, (one) => plan(one, villages, atlas, mayPlan)),
      !standing.length && card("Plans", empty("map", "No attack is planned.")),
    ),
    mayPlan && planning(villages),
  );
}

function plan({ id, x, y, arrives_ms, marches }, villages, atlas, mayPlan) {
  const question = () => atlas.villageAt({ x, y }) && protectionQuestion("attack");
  function state({ player_id, village_id: village, units, ordered, leaves_ms }) {
    if (ordered) return h("b.good", "Ordered");
    if (leaves_ms < now()) return h("b.bad", "Too late");
    if (player_id !== game.me.id) return h("span.note", "Not ordered yet");
    return order(
      "Order my march",
      "attack",
      { village, x, y, units, arrive_at_ms: arrives_ms },
      { question },
    );
  }
  const line = (march) =>
    entry(
      "swords",
      [
        named(atlas.player(march.player_id)),
        h("small", villageName(villages.find((one) => one.id === march.village_id))),
      ],
      [army(march.units), march.leaves_ms > now() && `Leaves in ${countdown(march.leaves_ms)}`],
      state(march),
    );
  const ordered = marches.filter((march) => march.ordered).length;
  const dropping = () => ({
    heading: "Drop this plan?",
    content: ordered
      ? warning(
          `${counted(ordered, "march is", "marches are")} ordered, and will still leave. Only its owner can call a march off.`,
        )
      : "No march has been ordered for it.",
    agree: "Drop the plan",
  });
  return card(
    [h("span", "Attack on ", place({ x, y })), h("small", moment(arrives_ms))],
    list(marches, line, "", (march) => `${march.village_id} ${JSON.stringify(march.units)}`),
    mayPlan &&
      h("div.actions", order("Drop the plan", "cancel_plan", { plan: id }, { question: dropping })),
  );
}

/** Those who are better at attacking than at defending, and have no other part to play. */
function attackersIn({ units }) {
  const isAttacker = ([kind]) => {
    const { attack, v_infantry, v_cavalry, role } = game.rules.units[kind];
    return 2 * attack > v_infantry + v_cavalry && !role;
  };
  return Object.fromEntries(Object.entries(units).filter(isAttacker));
}

function planning(villages) {
  const armed = villages.filter(({ units }) => Object.keys(units).length);
  const submit = (values) => {
    const members = armed
      .filter(({ id }) => values[id])
      .map(({ id }) => ({ village: id, units: countsIn(values, `${id}.`) }));
    if (!members.length) refuse("Tick the villages that take part.");
    if (members.some(({ units }) => !Object.keys(units).length))
      refuse("Choose units for each village that takes part.");
    return act("plan_attack", { ...cellIn(values), arrive_at_ms: arrivalIn(values), members });
  };
  const choice = (village) => {
    const { id, owner, units } = village;
    return h(
      "div.contingent",
      h(
        "label.choice",
        h("input", { type: "checkbox", name: id }),
        named(owner),
        h("small", villageName(village)),
        army(units),
      ),
      unitFields(`${id}.`, kindsAtHome(village), {
        first: prefixed(`${id}.`, attackersIn(village)),
      }),
    );
  };
  return card(
    "Plan an attack",
    form(
      { class: "stack", submit },
      h("div.inline", targetFields({})),
      h("div.inline", arrivalFields(true)),
      h("div.stack", armed.length ? each(armed, choice) : note("No member has units at home.")),
      submitButton("Make the plan", { disabled: !armed.length }),
    ),
  );
}
