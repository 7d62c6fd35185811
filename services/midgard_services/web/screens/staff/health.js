// The world's health.

import { link, Problem, request } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { game, isOver, now } from "../../core/game.js";
import { moment, number, title } from "../../core/words.js";
import { card, facts, named } from "../../ui/parts.js";
import { presentToStaff } from "./token.js";

export function showHealth(stage) {
  presentToStaff(stage, ["analyst", "moderator"], {
    load: probe,
    draw: (readiness) => h("div.thirds", services(readiness), clock(), log()),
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

/** Why players' commands are refused even though the services run. */
function stoppage() {
  if (game.world.paused) return "The world is paused, and refuses players' commands.";
  if (isOver()) return "The round is over, and refuses players' commands.";
  return game.world.starts_at && "The round has not started. Players can only join.";
}

function services({ trouble, tookMs }) {
  return card(
    "Services",
    stoppage() && h("p.verdict.bad", stoppage()),
    h(
      "p",
      { class: trouble ? "verdict bad" : !stoppage() && "verdict good" },
      trouble ?? (stoppage() ? "The services answer." : "Commands and views work."),
    ),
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
