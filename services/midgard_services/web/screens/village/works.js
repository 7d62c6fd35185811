// Building: what the next level costs and gives, and the queue.
import { h } from "../../core/dom.js";
import { game, HOUR_MS, hourly, levelOf, overflow, RESOURCES, stock } from "../../core/game.js";
import { amounts, countdown, duration, listed, number } from "../../core/words.js";
import { order } from "../../ui/controls.js";
import { card, chip, entry, facts, lacking, list, note, price, warning } from "../../ui/parts.js";
import { aboutBuilding, effectOf, helpButton, purposeOf } from "../help/things.js";
import { isSamePlot, plotName } from "./scene.js";

function jobsOn(plot) {
  return game.village.build_queue.filter((job) => isSamePlot(job, plot));
}

/** The level at which the queue will leave a plot. */
export function levelAhead(plot) {
  return jobsOn(plot).at(-1)?.level ?? plot.level;
}

/** The level after those that are queued. At the top, it has no `terms`. */
function nextLevel(plot) {
  const level = levelAhead(plot) + 1;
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
  const spent = short.find((kind) => hourly(kind) <= 0);
  if (spent) return `Needs ${spent}, and the village gains none`;
  const hours = short.map((kind) => (terms[kind] - stock(kind)) / hourly(kind));
  return short.length ? `Enough in ${duration(Math.max(...hours) * HOUR_MS)}` : "";
}

function progressOf({ demolition, level, done_ms }) {
  const when = done_ms === null ? "is waiting" : `in ${countdown(done_ms)}`;
  return `${demolition ? "Down to level" : "Level"} ${level} ${when}`;
}

function standing(plot) {
  const jobs = jobsOn(plot);
  return [
    (plot.level > 0 || !jobs.length) &&
      h("small", plot.level ? `Level ${plot.level}` : "Not built"),
    jobs.length > 0 && h("small.good", jobs.map(progressOf).join(", ")),
  ];
}

function orderOn(plot, label, type, attributes) {
  const fields = { village: game.village.id, building: plot.building, index: plot.index };
  return order(label, type, fields, attributes);
}

function demolishButton(plot) {
  const level = levelAhead(plot);
  const question = () => ({
    heading: `Take ${plotName(plot)} down to level ${level - 1}?`,
    content: [
      "The builders do it as a job in the queue. You get nothing back.",
      plot.stores && warning("What the smaller store cannot hold is lost."),
    ],
    agree: "Demolish",
  });
  return level > 0 && orderOn(plot, "Demolish", "demolish_building", { question });
}

export function plotCard(plot) {
  const { level, terms } = nextLevel(plot);
  const bare = plot.produces ? game.rules.villages.bare_field_output : 0;
  const before = plot.levels[level - 1]?.effect ?? bare;
  const why = terms ? hindrance(plot, terms) : "It can rise no higher.";
  const build = { class: "primary", disabled: why !== "" };
  return card(
    [plotName(plot), h("span.states", standing(plot))],
    note(purposeOf(plot.building)),
    terms &&
      facts(
        terms.effect && [effectOf(plot.building), `${number(before)} → ${number(terms.effect)}`],
        ["Cost", price(terms)],
        ["Time", duration(buildMs(terms))],
      ),
    note(why),
    h(
      "div.actions",
      terms && orderOn(plot, `Build level ${level}`, "upgrade_building", build),
      demolishButton(plot),
      helpButton(plot.building, aboutBuilding),
    ),
  );
}

export function plotEntry(plot) {
  const { level, terms } = nextLevel(plot);
  const heading = [plotName(plot), standing(plot)];
  const help = helpButton(plot.building, aboutBuilding);
  if (!terms) return entry(plot.building, heading, "It can rise no higher.", help);
  const why = hindrance(plot, terms);
  return entry(
    plot.building,
    heading,
    [price(terms), chip("hourglass", why || duration(buildMs(terms)))],
    orderOn(plot, `Build ${level}`, "upgrade_building", {
      disabled: why !== "",
      "aria-label": `Build ${level}: ${plotName(plot)}`,
    }),
    help,
  );
}

/** What a refund of `percent` of these `prices` brings, and what of it would not fit. */
export function refundWords(prices, isRough) {
  const { refund_percent: percent } = game.rules.villages;
  const back = (kind) =>
    prices.reduce((sum, paid) => sum + Math.floor((paid[kind] * percent) / 100), 0);
  const refund = Object.fromEntries(RESOURCES.map((kind) => [kind, back(kind)]));
  const lost = overflow(refund);
  return [
    `You get back ${percent}% of the price: ${isRough ? "about " : ""}${amounts(refund)}.`,
    lost && warning(`The stores have no room for ${amounts(lost)}, which would be lost.`),
  ];
}

function cancelQuestion(job) {
  const jobs = jobsOn(job);
  const ended = jobs.slice(jobs.findIndex(({ id }) => id === job.id));
  const later = ended.slice(1).map(({ level }) => `level ${level}`);
  return {
    heading: `Cancel ${plotName(job)}, level ${job.level}?`,
    content: [
      later.length > 0 && warning(`This also cancels ${listed(later)}, which is queued after it.`),
      ...refundWords(ended.map(({ paid }) => paid)),
    ],
    agree: later.length ? `Cancel ${ended.length} jobs` : "Cancel the job",
  };
}

export function queueCard() {
  const { id: village, build_queue: jobs } = game.village;
  const line = (job) =>
    entry(
      job.building,
      [plotName(job), h("small", `${job.demolition ? "Down to level" : "Level"} ${job.level}`)],
      job.done_ms === null ? "Waiting" : `Done in ${countdown(job.done_ms)}`,
      order(
        "Cancel",
        "cancel_build",
        { village, job: job.id },
        { question: () => cancelQuestion(job) },
      ),
    );
  return card(
    ["Builders", h("small", `${jobs.length} of ${game.rules.villages.build_queue}`)],
    list(jobs, line, "The builders are idle. Pick a field or a building."),
  );
}
