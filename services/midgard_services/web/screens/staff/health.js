// The world's health.

import { link, Problem, request } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { game, now } from "../../core/game.js";
import { moment, number, title } from "../../core/words.js";
import { card, facts, named } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { isStaff, tokenCard } from "./token.js";

export function showHealth(stage) {
  const { redraw } = present(stage, {
    load: probe,
    draw: (readiness) =>
      isStaff() ? h("div.thirds", services(readiness), clock(), log()) : tokenCard(redraw),
  });
}

async function probe() {
  const began = performance.now();
  const trouble = await request(
    "GET",
    `/readyz?${new URLSearchParams({ world: link.world })}`,
  ).then(
    () => null,
    (error) => {
      if (!(error instanceof Problem)) throw error;
      return error.message;
    },
  );
  return { trouble, tookMs: Math.round(performance.now() - began) };
}

function services({ trouble, tookMs }) {
  return card(
    "Services",
    h("p.verdict", { class: trouble ? "bad" : "good" }, trouble ?? "Commands and views work."),
    facts(["World", link.world], ["Checked in", `${number(tookMs)} ms`]),
  );
}

function clock() {
  const { clock: mode, speed, paused, players, ruleset, winner } = game.world;
  return card(
    "The round",
    facts(
      ["Time", moment(now())],
      ["Clock", `${title(mode)}, ${paused ? "paused" : `×${speed}`}`],
      ["Ruleset", ruleset],
      ["Players", number(players)],
      ["Winner", winner ? named(winner.name) : "None yet"],
    ),
  );
}

function log() {
  const { epoch, position, hash, now_ms, as_of_ms, speed } = game.world;
  return card(
    "The log",
    facts(
      ["Epoch", epoch],
      ["Position", number(position)],
      ["Views behind by", `${number(Math.round((now_ms - as_of_ms) / speed))} ms`],
      ["Hash", h("code", hash)],
    ),
  );
}
