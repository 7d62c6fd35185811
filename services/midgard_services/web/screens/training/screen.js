// Training units, and sending them away.
import { quote } from "../../core/api.js";
import { each, h } from "../../core/dom.js";
import { game, hourly, levelOf, RESOURCES, stock } from "../../core/game.js";
import { amounts, countdown, duration, number, title } from "../../core/words.js";
import { act, button, countsIn, form, order, refuse, submitButton } from "../../ui/controls.js";
import { enter, kindsAtHome, unitFields } from "../../ui/fields.js";
import { army, card, chip, entry, lacking, list, price } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { aboutUnit, helpButton } from "../help/things.js";
import { refundWords } from "../village/works.js";

export function showTraining(stage) {
  const quotes = new Map();

  async function termsOf(unit) {
    const { trained_at, level: least } = game.rules.units[unit];
    const level = Math.max(least, levelOf(trained_at), 1);
    const key = JSON.stringify([unit, level, game.rules.units[unit]]);
    if (!quotes.has(key)) quotes.set(key, await quote("training_cost", { unit, count: 1, level }));
    return { unit, ...quotes.get(key) };
  }

  function typedFor(unit) {
    return stage.root.querySelector(`[data-unit="${CSS.escape(unit)}"]`)?.valueAsNumber || 0;
  }

  const { redraw } = present(stage, {
    load: () => Promise.all(Object.keys(game.rules.units).map(termsOf)),
    draw: (offers) =>
      h(
        "div.split",
        card(
          "Train",
          h(
            "ul",
            { oninput: () => redraw() },
            each(
              offers,
              (terms) => offer(terms, typedFor(terms.unit)),
              ({ unit }) => unit,
            ),
          ),
        ),
        h("div.stack", queue(offers), atHome()),
      ),
  });
}

function times(cost, count) {
  return Object.fromEntries(RESOURCES.map((kind) => [kind, cost[kind] * count]));
}

function offer({ unit, cost, duration_ms }, typed) {
  const { trained_at, level, attack, v_infantry, v_cavalry, upkeep } = game.rules.units[unit];
  const missing = lacking({ [trained_at]: level });
  const count = Math.max(1, Math.floor(typed));
  const spare = hourly("wheat") - upkeep * count;
  return entry(
    unit,
    [
      title(unit),
      h("small", `Attack ${attack} · defence ${v_infantry}/${v_cavalry} · eats ${upkeep}`),
    ],
    [
      count > 1 && `For ${number(count)}: `,
      price(times(cost, count)),
      chip("hourglass", duration(duration_ms * count)),
      typed > 0 &&
        spare < 0 &&
        h("div.bad", `The village would be ${number(-spare)} wheat an hour short.`),
    ],
    missing ? h("span.note", `Needs ${missing}`) : orderForm(unit, cost),
    helpButton(unit, aboutUnit),
  );
}

function orderForm(unit, cost) {
  const most = Math.min(
    ...RESOURCES.filter((r) => cost[r]).map((r) => Math.floor(stock(r) / cost[r])),
  );
  const submit = ({ count }) =>
    act("train_units", { village: game.village.id, unit, count: Number(count) });
  const count = { name: "count", type: "number", min: 1, required: true, "data-unit": unit };
  return form(
    { class: "inline", clears: true, submit },
    h("input", { ...count, "aria-label": `${title(unit)} to train` }),
    button(`Max ${number(most)}`, (control) => enter(control.form.count, most), {
      disabled: !most,
    }),
    submitButton("Train"),
  );
}

function queue(offers) {
  const line = ({ id: batch, unit, left, next_ms, done_ms }) => {
    // The batch may have been bought at another price than today's.
    const { cost } = offers.find((terms) => terms.unit === unit);
    const question = () => ({
      heading: `Cancel the training of ${amounts({ [unit]: left })}?`,
      content: refundWords([times(cost, left)], true),
      agree: "Cancel the batch",
    });
    return entry(
      unit,
      `${number(left)} ${title(unit)}`,
      `Next in ${countdown(next_ms)}, all in ${countdown(done_ms)}`,
      order("Cancel", "cancel_training", { village: game.village.id, batch }, { question }),
    );
  };
  return card("In training", list(game.village.training_queue, line, "Nobody is in training."));
}

function disband(values) {
  const units = countsIn(values, "own.");
  if (!Object.keys(units).length) refuse("Say how many units to disband.");
  const saved = Object.entries(units).reduce(
    (sum, [kind, n]) => sum + n * game.rules.units[kind].upkeep,
    0,
  );
  return act(
    "disband_units",
    { village: game.village.id, units },
    {
      heading: `Disband ${amounts(units)}?`,
      content: `They are gone for good, and you get nothing back. The village saves ${number(saved)} wheat an hour.`,
      agree: "Disband",
    },
  );
}

function atHome() {
  const { units } = game.village;
  const kinds = kindsAtHome();
  return card(
    "At home",
    army(units),
    kinds.length > 0 &&
      h(
        "details",
        { "data-part": "disband" },
        h("summary", "Disband units"),
        form(
          { class: "stack", clears: true, submit: disband },
          unitFields("own.", kinds, { available: units }),
          submitButton("Disband"),
        ),
      ),
  );
}
