// Reports, newest first.
import { view } from "../../core/api.js";
import { atlasNaming } from "../../core/atlas.js";
import { each, h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { inWords } from "../../core/refusals.js";
import { markRead } from "../../core/unread.js";
import { moment } from "../../core/words.js";
import { button } from "../../ui/controls.js";
import { prefixed } from "../../ui/fields.js";
import { icon } from "../../ui/icons.js";
import {
  address,
  card,
  empty,
  facts,
  goods,
  linkButton,
  named,
  pager,
  place,
  tabs,
} from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { proofNote, provingOnOpen, saveReceiptsButton } from "../../ui/proofs.js";
import { battleDetails, scoutDetails } from "./battle.js";
import { showExplanation } from "./explanation.js";
import { headline, verdict } from "./headlines.js";

const PAGE = 25;
const FILTERS = {
  All: undefined,
  Battles: "battle_fought,loyalty_swayed,village_conquered,village_lost,oasis_lost",
  Scouting: "village_scouted",
  Goods: "resources_delivered,tribute_paid,store_overflowed,famine_struck",
};

export function showReports(stage) {
  const offset = Number(stage.query.offset ?? 0);
  const filter = Object.hasOwn(FILTERS, stage.query.filter) ? stage.query.filter : "All";
  const links = Object.keys(FILTERS).map((name) => [
    name,
    address("reports", { filter: name }),
    name === filter,
  ]);
  present(stage, {
    async load() {
      if (!offset && filter === "All") markRead("reports", game.lastReport);
      const page = await view("/reports", { limit: PAGE, offset, types: FILTERS[filter] });
      const players = page.reports.flatMap(({ event }) => [
        event.player,
        event.attacker?.player,
        event.defender,
        event.owner,
        event.sender,
      ]);
      return { ...page, atlas: await atlasNaming(players) };
    },
    draw: ({ reports, next_offset: next, atlas }) =>
      h(
        "div.narrow.stack",
        h("div.pills", tabs("Kinds of report", links)),
        card(
          "Reports",
          reports.length
            ? h(
                "div",
                each(
                  reports,
                  (one) => report(one, atlas),
                  (one) => JSON.stringify(one),
                ),
              )
            : empty(
                "scroll",
                "No tales yet. Battles, scouts and your alliance's news are told here.",
              ),
          pager("reports", { filter }, { offset, size: PAGE, next }),
          h("div.actions", saveReceiptsButton()),
        ),
      ),
  });
}

function report({ position, at_ms, type, event }, atlas) {
  const { emblem, words } = headline(event, atlas);
  const outcome = type === "battle_fought" && verdict(event);
  const explain = async () => showExplanation(await view(`/reports/${position}/explanation`));
  return h(
    "details.report",
    { ontoggle: provingOnOpen({ position, at_ms, event }) },
    h(
      "summary.entry",
      h("span.emblem", icon(emblem)),
      h("span.words", h("span", words), h("span.note", moment(at_ms))),
      outcome && h("b", { class: outcome === "Victory" ? "good" : "bad" }, outcome),
    ),
    h(
      "div.stack",
      details(event, atlas),
      h("div.actions", ways(event), event.odds && button("How it was decided", explain)),
      proofNote({ position, event }),
    ),
  );
}

function details(event, atlas) {
  if (event.type === "battle_fought") return battleDetails(event, atlas);
  if (event.type === "village_scouted") return scoutDetails(event);
  const { code, description, reason, skipped = [] } = event;
  const lots = {
    Came: event.resources,
    Kept: event.kept,
    "Given back": event.refund,
    Lost: event.lost,
  };
  return [
    facts(...Object.entries(lots).map(([name, lot]) => lot && [name, goods(lot)])),
    (code || description || reason) &&
      h("p", code ? inWords({ code }) : named(description ?? reason)),
    skipped.map((target) => h("p", place(target), " ", inWords(target))),
  ];
}

function ways(event) {
  const { type, x, y } = event;
  if (type === "hold_ended") return linkButton("See how it ended", "hold", { id: event.hold });
  if (x === undefined)
    return event.village && linkButton("Go to the village", "village", { village: event.village });
  return [
    linkButton("Show on the map", "map", { x, y }),
    type === "village_scouted" && afterScouting(event),
    type === "battle_fought" && event.attacker.player === game.me.id && event.cell && again(event),
  ];
}

function afterScouting({ x, y, units, buildings, owner }) {
  const wall = Math.max(0, ...(buildings.wall ?? []));
  return [
    linkButton("Raid", "send", { mission: "raid", x, y }),
    linkButton("Attack", "send", { mission: "attack", x, y }),
    button("Simulate", async () => {
      const defender_population = owner ? (await view(`/players/${owner}`)).population : undefined;
      location.hash = address("simulator", {
        ...prefixed("foe.", units),
        wall,
        defender_population,
      });
    }),
  ];
}

function again({ x, y, mission, attacker, bombardment, damage = [] }) {
  const units = prefixed("own.", attacker.units);
  // Rams damage the wall too, so a siege was aimed at the wall only if nothing else was hit.
  const aim = bombardment ?? damage.find(({ building }) => building !== "wall") ?? damage[0];
  const building = mission === "siege" ? aim?.building : undefined;
  return [
    linkButton("Send again", "send", {
      village: attacker.village,
      mission,
      x,
      y,
      building,
      ...units,
    }),
    mission === "raid" &&
      linkButton("Add to a farm list", "farms", { village: attacker.village, x, y, ...units }),
  ];
}
