// A newcomer's first steps. Each is done when the game shows it, however the player got there.
import { link } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { game, levelOf, RESOURCES } from "../../core/game.js";
import { plain } from "../../core/words.js";
import { button } from "../../ui/controls.js";
import { card, entry, linkButton, list } from "../../ui/parts.js";
import { plots } from "./scene.js";
import { levelAhead } from "./works.js";

const SHOWN = 3;

function bookmark() {
  return `steps hidden ${link.world} ${game.me.id}`;
}

export function wantsSteps() {
  return game.villages.length === 1 && !localStorage.getItem(bookmark());
}

/** `profile` is the player's public page. `choose` shows a plot's card. */
export function stepsCard(profile, choose, redraw) {
  const steps = [...fieldSteps(), ...hallSteps(), ...armySteps(profile)].filter(Boolean);
  const left = steps.filter(({ isDone }) => !isDone);
  if (!left.length) return null;
  const line = ({ emblem, name, why, plot, screen }) =>
    entry(
      emblem,
      name,
      why,
      plot ? button("Show me", () => choose(plot)) : linkButton("Go", screen),
    );
  const hide = () => {
    localStorage.setItem(bookmark(), "yes");
    redraw();
  };
  return h(
    "div.steps",
    card(
      [
        "First steps",
        h("small", `${steps.length - left.length} of ${steps.length} done`),
        button("Hide", hide),
      ],
      list(left.slice(0, SHOWN), line, "", ({ name }) => name),
    ),
  );
}

function fieldSteps() {
  const fields = plots().filter((plot) => plot.produces);
  const bare = fields.filter((plot) => !levelAhead(plot));
  const first = (resource) => {
    const own = fields.filter((plot) => plot.produces === resource);
    return (
      own.length && {
        emblem: resource,
        name: `Build your first ${plain(own[0].building)}`,
        why: `Its ${resource} grows from ${game.rules.villages.bare_field_output} to ${own[0].levels[1].effect} an hour.`,
        plot: own[0],
        isDone: own.some(levelAhead),
      }
    );
  };
  const all = {
    emblem: "tuft",
    name: "Bring every field to level 1",
    why: `${bare.length} are still bare. Nothing pays back faster.`,
    plot: bare[0],
    isDone: !bare.length,
  };
  return [...RESOURCES.map(first), all];
}

function building(kind, level, name, why) {
  const plot = plots().find((each) => each.building === kind);
  return plot && level && { emblem: kind, name, why, plot, isDone: levelAhead(plot) >= level };
}

function hallSteps() {
  const { buildings, holds } = game.rules;
  const cellar = Object.keys(buildings).find((kind) => buildings[kind].hides);
  const hall = (level, why) =>
    building("great_hall", level, `Raise the great hall to level ${level}`, why);
  return [
    cellar && building(cellar, 1, `Dig a ${plain(cellar)}`, "Raiders cannot find what it hides."),
    holds &&
      hall(
        holds.founding_needs.great_hall,
        "Then you can found a hold, and play it while your fields grow.",
      ),
    hall(buildings.barracks?.needs?.great_hall, "It opens the way to a barracks."),
    building("barracks", 1, "Build a barracks", "It trains your first raiders."),
  ];
}

function armySteps(profile) {
  const { units, training_queue: batches } = game.village;
  const hasFought = profile.plunder > 0 || profile.attack > 0;
  const hasArmy = Object.keys(units).length > 0 || batches.length > 0;
  const isMarching = game.marches.some(
    (march) => march.player_id === game.me.id && march.mission === "raid",
  );
  return [
    {
      emblem: "helm",
      name: "Train some raiders",
      why: levelOf("barracks") ? "Each eats wheat, so mind the farms." : "They need a barracks.",
      screen: "training",
      isDone: hasArmy || hasFought || isMarching,
    },
    {
      emblem: "raid",
      name: "Raid a wild oasis",
      why: "Pick one on the map. The forecast tells you if you would win, and your shield stays.",
      screen: "map",
      isDone: hasFought || isMarching,
    },
    game.rules.alliances && {
      emblem: "banner",
      name: "Join an alliance, or found one",
      why: "Members warn and defend each other.",
      screen: "alliance",
      isDone: game.me.alliance_id !== null,
    },
  ];
}
