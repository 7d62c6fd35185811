// The leaderboards.

import { view } from "../core/api.js";
import { h } from "../core/dom.js";
import { game } from "../core/game.js";
import { number, title } from "../core/words.js";
import { address, card, empty, named, pager, row, table, tabs } from "../ui/parts.js";
import { present } from "../ui/present.js";

const PAGE = 25;
const FAMILIES = {
  Players: ["population", "villages", "attack", "defence", "plunder", "holds"],
  Alliances: ["population", "territory", "average", "attack", "defence"].map(
    (b) => `alliance_${b}`,
  ),
  "This week": ["week_climbers", "week_attackers", "week_defenders", "week_raiders"],
};

export function showRankings(stage) {
  const { board = "population", offset = 0, find } = stage.query;
  const page = find ? { find } : { offset };
  present(stage, {
    load: () => view(`/leaderboards/${encodeURIComponent(board)}`, { limit: PAGE, ...page }),
    draw: (ranking) => h("div.narrow.stack", boards(board), standings(ranking, Number(offset))),
  });
}

function label(board) {
  return title(board.replace(/^(alliance|week)_/, ""));
}

function boards(current) {
  const to = (board) => address("rankings", { board });
  const families = Object.entries(FAMILIES);
  const [, siblings] = families.find(([, names]) => names.includes(current)) ?? families[0];
  return [
    tabs(
      "Who is ranked",
      families.map(([name, names]) => [name, to(names[0]), names === siblings]),
    ),
    h(
      "div.pills",
      tabs(
        "By what",
        siblings.map((name) => [label(name), to(name), name === current]),
      ),
    ),
  ];
}

function standings({ name: board, rows, next_offset: next }, asked) {
  if (!rows.length)
    return card(label(board), empty("crown", "Nobody has earned a place here yet."));
  const ofAlliances = board.startsWith("alliance_");
  const line = ({ rank, id, name, score }) =>
    row(
      [
        h("span.rank", { "data-rank": rank }, rank),
        h(
          "a",
          { href: ofAlliances ? address("alliance", { id }) : address("map", { player: id }) },
          named(name),
        ),
        h("progress", {
          value: Math.max(0, score),
          max: Math.max(1, rows[0].score),
          "aria-hidden": "true",
        }),
        number(score),
      ],
      { class: !ofAlliances && id === game.me?.id && "own" },
    );
  // A page that was asked for by player does not say where it starts.
  const offset =
    next === null ? asked || PAGE * Math.floor((rows[0].rank - 1) / PAGE) : next - PAGE;
  return card(
    label(board),
    table(["Rank", "Name", "", "Score"], rows.map(line)),
    pager("rankings", { board }, { offset, size: PAGE, next }),
    game.me &&
      !ofAlliances &&
      h("a", { href: address("rankings", { board, find: game.me.id }) }, "Find me"),
  );
}
