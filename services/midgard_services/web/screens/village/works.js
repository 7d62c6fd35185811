// Building: what the next level costs and gives, and the queue.

import { h } from "../../core/dom.js";
import { game, HOUR_MS, hourly, levelOf, RESOURCES, stock } from "../../core/game.js";
import { countdown, duration, number, title } from "../../core/words.js";
import { order } from "../../ui/controls.js";
import { card, chip, entry, facts, lacking, list, note, price } from "../../ui/parts.js";
import { isSamePlot, plotName } from "./scene.js";

/** The level after those that are queued. At the top, it has no `terms`. */
function nextLevel(plot) {
  const level =
    plot.level + 1 + game.village.build_queue.filter((job) => isSamePlot(job, plot)).length;
  return { level, terms: plot.levels[level] };
}

function buildMs({ seconds }) {
  return seconds * 10 * (100 - game.rules.villages.build_time_cut_percent * levelOf("great_hall"));
}

/** Why it cannot be built now, or else "". The server has the last word. */
function hindrance(plot, terms) {
  const { build_queue, capacity } = game.village;
  const short = RESOURCES.filter((kind) => stock(kind) < terms[kind]);
  if (lacking(plot.needs)) return `Needs ${lacking(plot.needs)}`;
  if (build_queue.length >= game.rules.villages.build_queue) return "The queue is full";
  if (short.some((kind) => capacity[kind] < terms[kind])) return "Needs larger stores";
  if (short.some((kind) => hourly(kind) <= 0)) return "Needs more production";
  const hours = short.map((kind) => (terms[kind] - stock(kind)) / hourly(kind));
  return short.length ? `Enough in ${duration(Math.max(...hours) * HOUR_MS)}` : "";
}

function purpose({ building, produces, refines, stores }) {
  const units = Object.keys(game.rules.units).filter(
    (unit) => game.rules.units[unit].trained_at === building,
  );
  if (produces) return `${title(produces)} an hour`;
  if (refines) return `Percent more ${refines}`;
  if (stores) return `Room for ${stores.join(", ")}`;
  if (units.length) return `Trains ${units.join(", ")}`;
  const own = {
    great_hall: "Speeds up building, and opens the way to more",
    wall: "Defence",
    market: "Merchants",
  };
  return own[building] ?? "";
}

function buildButton(plot, label, attributes) {
  const fields = { village: game.village.id, building: plot.building, index: plot.index };
  return order(label, "upgrade_building", fields, attributes);
}

export function plotCard(plot) {
  const { level, terms } = nextLevel(plot);
  const heading = [plotName(plot), h("small", `Level ${plot.level}`)];
  if (!terms) return card(heading, note(purpose(plot)), note("It can rise no higher."));
  const bare = plot.produces ? game.rules.villages.bare_field_output : 0;
  const before = plot.levels[level - 1]?.effect ?? bare;
  const why = hindrance(plot, terms);
  return card(
    heading,
    !terms.effect && note(purpose(plot)),
    facts(
      terms.effect && [purpose(plot), `${number(before)} → ${number(terms.effect)}`],
      ["Cost", price(terms)],
      ["Time", duration(buildMs(terms))],
    ),
    h(
      "div.actions",
      buildButton(plot, `Build level ${level}`, { class: "primary", disabled: why !== "" }),
      note(why),
    ),
  );
}

export function plotEntry(plot) {
  const { level, terms } = nextLevel(plot);
  const heading = [plotName(plot), h("small", plot.level ? `Level ${plot.level}` : "Not built")];
  if (!terms) return entry(plot.building, heading, "It can rise no higher.");
  const why = hindrance(plot, terms);
  return entry(
    plot.building,
    heading,
    [price(terms), chip("hourglass", why || duration(buildMs(terms)))],
    buildButton(plot, "Build", {
      disabled: why !== "",
      "aria-label": `Build ${plotName(plot)} to level ${level}`,
    }),
  );
}

export function queueCard() {
  const { id: village, build_queue: jobs } = game.village;
  const { refund_percent, build_queue: most } = game.rules.villages;
  const question = `Cancel this job? You get ${refund_percent}% of its price back.`;
  const line = (job) =>
    entry(
      job.building,
      [plotName(job), h("small", `Level ${job.level}`)],
      job.done_ms === null ? "Waiting" : `Done in ${countdown(job.done_ms)}`,
      order(
        "Cancel",
        "cancel_build",
        { village, job: job.id },
        { question: () => ({ heading: question, agree: "Yes" }) },
      ),
    );
  return card(
    ["Builders", h("small", `${jobs.length} of ${most}`)],
    list(jobs.map(line), "The builders are idle. Pick a field or a building."),
  );
}
