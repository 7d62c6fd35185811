// Training units.

import { quote } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { game, levelOf, RESOURCES, stock } from "../../core/game.js";
import { countdown, duration, number, title } from "../../core/words.js";
import { act, form, submitButton } from "../../ui/controls.js";
import { army, card, chip, entry, lacking, list, price } from "../../ui/parts.js";
import { present } from "../../ui/present.js";

export function showTraining(stage) {
  const quotes = new Map();

  async function termsOf(unit) {
    const { trained_at, level: least } = game.rules.units[unit];
    const level = Math.max(least, levelOf(trained_at), 1);
    const key = `${unit} ${level}`;
    if (!quotes.has(key)) quotes.set(key, await quote("training_cost", { unit, count: 1, level }));
    return { unit, ...quotes.get(key) };
  }

  present(stage, {
    load: () => Promise.all(Object.keys(game.rules.units).map(termsOf)),
    draw: (offers) =>
      h(
        "div.split",
        card("Train", h("ul", offers.map(offer))),
        h("div.stack", queue(), card("At home", army(game.village.units))),
      ),
  });
}

function offer({ unit, cost, duration_ms }) {
  const { trained_at, level, attack, v_infantry, v_cavalry, speed, carry } = game.rules.units[unit];
  const missing = lacking({ [trained_at]: level });
  const most = Math.min(
    ...RESOURCES.filter((r) => cost[r]).map((r) => Math.floor(stock(r) / cost[r])),
  );
  const submit = async ({ count }, element) => {
    await act("train_units", { village: game.village.id, unit, count: Number(count) });
    element.reset();
  };
  const count = { name: "count", type: "number", min: 1, required: true, placeholder: `≤ ${most}` };
  return entry(
    unit,
    [
      title(unit),
      h(
        "small",
        `Attack ${attack} · defence ${v_infantry}/${v_cavalry} · speed ${speed} · carries ${carry}`,
      ),
    ],
    [price(cost), chip("hourglass", duration(duration_ms))],
    missing
      ? h("span.note", `Needs ${missing}`)
      : form(
          { class: "inline", submit },
          h("input", { ...count, "aria-label": `${title(unit)} to train` }),
          submitButton("Train"),
        ),
  );
}

function queue() {
  const line = ({ unit, left, next_ms, done_ms }) =>
    entry(
      unit,
      `${number(left)} ${title(unit)}`,
      `Next in ${countdown(next_ms)}, all in ${countdown(done_ms)}`,
    );
  return card("In training", list(game.village.training_queue.map(line), "Nobody is in training."));
}
