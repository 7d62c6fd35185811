// This server's worlds, and the results of its finished rounds.
import { link, request, view } from "../../core/api.js";
import { each, h } from "../../core/dom.js";
import { game, isOver } from "../../core/game.js";
import { counted, date, moment, number, title } from "../../core/words.js";
import { card, empty, entry, list, named, note, row, table } from "../../ui/parts.js";
import { present } from "../../ui/present.js";

export function showRounds(stage) {
  present(stage, {
    async load() {
      // Asking for this round's results also enters them in the hall of fame.
      const own = isOver() && (await view("/results"));
      const [{ rounds }, { worlds }] = await Promise.all([
        request("GET", "/v1/hall-of-fame"),
        request("GET", "/v1/worlds"),
      ]);
      return { own, rounds, worlds };
    },
    draw: ({ own, rounds, worlds }) =>
      h(
        "div.split",
        h(
          "div.stack",
          own && card("How this round ended", h("p.verdict", outcome(own)), results(own)),
          card(
            "Hall of fame",
            rounds.length
              ? h(
                  "div",
                  each(rounds, past, ({ hash }) => hash),
                )
              : empty("crown", "No round has ended yet."),
          ),
        ),
        card(
          "Worlds",
          list(worlds, world, "", ({ name }) => name),
        ),
      ),
  });
}

function world({ name, ruleset }) {
  const href = `?${new URLSearchParams({ world: name })}`;
  const isHere = name === link.world;
  return entry(
    "tree",
    name,
    `The rules of ${isHere ? game.rules.name : ruleset}`,
    isHere ? h("span.note", "You are here") : h("a.button", { href }, "Visit"),
  );
}

function outcome({ winner, winning_alliance }) {
  if (!winner) return "It ended with no winner.";
  return [
    named(winner.name),
    " won",
    winning_alliance && [", with ", named(winning_alliance)],
    ".",
  ];
}

function past(round) {
  return h(
    "details.report",
    h(
      "summary.entry",
      h(
        "span.words",
        h("span", `${round.world}: `, outcome(round)),
        h("span.note", date(round.recorded_at)),
      ),
    ),
    h("div.stack", results(round)),
  );
}

function results({ ended_ms, players, ruleset, leaderboards }) {
  const board = ([name, rows]) =>
    rows.length > 0 &&
    table(
      ["Rank", "Name", title(name)],
      rows.map(({ rank, name: who, score }) => row([rank, named(who), number(score)])),
    );
  return [
    note(
      `${counted(players, "player")} played by the rules of ${ruleset}, until ${moment(ended_ms)}.`,
    ),
    h("div.tiles", Object.entries(leaderboards).map(board)),
  ];
}
