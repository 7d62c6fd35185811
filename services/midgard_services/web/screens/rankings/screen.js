// The leaderboards.
import { view } from "../../core/api.js";
import { each, h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { number, title } from "../../core/words.js";
import {
  address,
  allianceLink,
  card,
  empty,
  linkButton,
  note,
  pager,
  playerLink,
  row,
  table,
  tabs,
} from "../../ui/parts.js";
import { present } from "../../ui/present.js";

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
  const read = (page) =>
    view(`/leaderboards/${encodeURIComponent(board)}`, { limit: PAGE, ...page });
  const load = () =>
    read(find ? { find } : { offset }).catch(async (error) => {
      if (!find || error.status !== 404) throw error;
      return { ...(await read({})), isUnranked: true };
    });
  const draw = (ranking) => h("div.narrow.stack", boards(board), standings(ranking));
  const { reload } = present(stage, { load, draw });
  if (find)
    reload().then(() => stage.root.querySelector("tr.own")?.scrollIntoView({ block: "center" }));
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

function standings({ name: board, rows, offset, next_offset: next, isUnranked }) {
  if (!rows.length)
    return card(label(board), empty("crown", "Nobody has earned a place here yet."));
  const ofAlliances = board.startsWith("alliance_");
  const own = ofAlliances ? game.me?.alliance_id : game.me?.id;
  const line = (one) =>
    row(
      [
        h("span.rank", { "data-rank": one.rank }, one.rank),
        ofAlliances ? allianceLink(one) : playerLink(one),
        h("progress", {
          value: Math.max(0, one.score),
          max: Math.max(1, rows[0].score),
          "aria-hidden": "true",
        }),
        number(one.score),
      ],
      { class: one.id === own && "own" },
    );
  return card(
    [
      label(board),
      own && linkButton(ofAlliances ? "Find us" : "Find me", "rankings", { board, find: own }),
    ],
    isUnranked && note("You have no score on this board yet."),
    table(["Rank", "Name", h("span.unseen", "Share"), "Score"], each(rows, line)),
    pager("rankings", { board }, { offset, size: PAGE, next }),
  );
}
