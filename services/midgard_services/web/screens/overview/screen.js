// All of the player's villages at once: their dangers, stock, queues and armies.
import { facesFamine, preyOf, threatsTo } from "../../core/dangers.js";
import { each, h } from "../../core/dom.js";
import { game, hourly, RESOURCES, stock } from "../../core/game.js";
import { countdown, counted, listed, number, title } from "../../core/words.js";
import { address, army, card, chip, facts, goods, villageLink } from "../../ui/parts.js";
import { present } from "../../ui/present.js";

export function showOverview(stage) {
  present(stage, {
    draw: () => h("div.stack", totals(), h("div.tiles", each(game.villages, summary))),
  });
}

function sum(counts) {
  const total = {};
  for (const [kind, count] of counts.flatMap(Object.entries))
    total[kind] = (total[kind] ?? 0) + count;
  return total;
}

function byResource(amount, village) {
  return Object.fromEntries(RESOURCES.map((kind) => [kind, amount(kind, village)]));
}

function away({ marches, garrisons }) {
  return sum([...marches, ...garrisons].map(({ units }) => units ?? {}));
}

function totals() {
  const { villages, me } = game;
  return card(
    [
      "Your realm",
      h("small", `${counted(villages.length, "village")} · population ${number(me.population)}`),
    ],
    facts(
      ["Stock", goods(sum(villages.map((village) => byResource(stock, village))))],
      ["An hour", goods(sum(villages.map((village) => byResource(hourly, village))))],
      ["Units", army(sum(villages.flatMap((village) => [village.units, away(village)])))],
    ),
  );
}

const PREY = {
  village: "the village",
  oasis: "an oasis",
  settlers: "settlers",
  garrison: "units at Yggdrasil",
};

function attacks(village) {
  const coming = threatsTo(village).sort((one, other) => one.arrives_ms - other.arrives_ms);
  return Object.entries(PREY).map(([prey, words]) => {
    const aimed = coming.filter((march) => preyOf(march, village) === prey);
    if (!aimed.length) return null;
    const when = countdown(aimed[0].arrives_ms);
    return chip("horn", `${counted(aimed.length, "attack")} on ${words}, in ${when}`);
  });
}

function dangers(village) {
  const full = RESOURCES.filter(
    (kind) => stock(kind, village) >= village.capacity[kind] && hourly(kind, village) > 0,
  );
  const isWavering = village.loyalty !== null && village.loyalty < game.rules.conquest.loyalty;
  return [
    ...attacks(village),
    facesFamine(village) && chip("skull", `Famine in ${countdown(village.famine_ms)}`),
    isWavering && chip("crown", `Loyalty ${village.loyalty}`),
    full.length && chip("store", `Full of ${listed(full)}`),
  ].filter(Boolean);
}

function summary(village) {
  const { id, build_queue: jobs, training_queue: batches } = village;
  const to = (screen, words) => h("a", { href: address(screen, { village: id }) }, words);
  const [job] = jobs;
  const more = jobs.length > 1 ? `, and ${jobs.length - 1} more` : "";
  const building =
    job && `${title(job.building)}, level ${job.level}, in ${countdown(job.done_ms)}${more}`;
  const trainees = batches.reduce((count, { left }) => count + left, 0);
  const lastMs = Math.max(...batches.map(({ done_ms }) => done_ms));
  const [troubles, abroad] = [dangers(village), away(village)];
  return card(
    [h("bdi", villageLink(village)), h("small", `Population ${number(village.population)}`)],
    h("div.chips.bad", troubles),
    facts(
      ["Stock", goods(byResource(stock, village))],
      ["An hour", goods(byResource(hourly, village), (kind) => hourly(kind, village) < 0)],
      ["Building", to("village", building ?? "Idle")],
      [
        "Training",
        to("training", trainees ? `${counted(trainees, "unit")} in ${countdown(lastMs)}` : "Idle"),
      ],
      ["At home", army(village.units)],
      Object.keys(abroad).length && ["Away", army(abroad)],
      village.merchants && [
        "Merchants",
        to("market", `${village.free_merchants} of ${village.merchants} free`),
      ],
    ),
  );
}
