// What lies over the map: a newcomer's welcome, and the chosen cell.
import { knownAtlas } from "../../core/atlas.js";
import { h } from "../../core/dom.js";
import { game, isSameCell } from "../../core/game.js";
import { coordinates, countdown, counted, number, title } from "../../core/words.js";
import { iconButton } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { allianceLink, army, facts, linkButton, named, note, playerLink } from "../../ui/parts.js";
import { bonusInWords } from "./colours.js";

const RELATIONS = { own: "Yours", ally: "Ally", pact: "Pact", neutral: "Neutral", enemy: "At war" };

export function welcome(atlas) {
  const figure = (count, what) => h("div", h("b", number(count)), what);
  return h(
    "section.card.welcome",
    h("h2", "Carve your saga"),
    h(
      "p",
      `Raise a hall, feed an army and swear oaths. Whoever ${game.rules.yggdrasil.hold_hours ? "holds" : "first takes"} Yggdrasil wins the world.`,
    ),
    h(
      "div.figures",
      figure(atlas.players.size, "players"),
      figure(atlas.villages.length, "villages"),
      figure(atlas.alliances.size, "alliances"),
    ),
    h("a.button.primary", { href: "#join" }, "Claim your land"),
  );
}

export function cellPanel(cell, pastMs, close) {
  const { village } = game;
  const away = village && Math.hypot(cell.x - village.x, cell.y - village.y);
  return h(
    "section.card.cell",
    h("h2", named(cellName(cell)), iconButton("close", "Close", close)),
    note(
      `${coordinates(cell)} · ${title(cell.zone)} zone`,
      cell.reserved && cell.kind === "empty" && " · kept for newcomers",
    ),
    facts(
      cell.player_name && ["Held by", playerLink({ id: cell.player_id, name: cell.player_name })],
      cell.alliance_tag && [
        "Alliance",
        allianceLink({ id: cell.alliance_id, name: cell.alliance_tag }),
      ],
      cell.relation && ["Standing", RELATIONS[cell.relation]],
      cell.population && ["Population", number(cell.population)],
      cell.tier && ["Tier", `${cell.tier} of ${game.rules.npc.top_tier}`],
      cell.oasis_type && ["Bonus", bonusInWords(cell.oasis_type)],
      cell.animals && ["Animals", army(cell.animals)],
      ...(cell.kind === "yggdrasil" ? treeFacts(pastMs) : []),
      cell.target.protection && ["Protected", protectionOf(cell.target.protection)],
      away && ["Distance", counted(Number(away.toFixed(1)), "field")],
    ),
    pastMs === null &&
      h(
        "div.actions",
        village ? ways(cell) : h("a.button.primary", { href: "#join" }, "Claim your land"),
      ),
  );
}

function treeFacts(pastMs) {
  const held = pastMs === null && game.world.yggdrasil;
  if (!held) return [["Opens on", `Day ${game.rules.yggdrasil.opens_on_day}`]];
  const holder = playerLink({ id: held.player_id, name: knownAtlas().player(held.player_id) });
  return [
    ["Holder", holder],
    ["Wins in", countdown(held.wins_at_ms)],
  ];
}

function protectionOf({ reason, until_ms }) {
  if (reason === "small") return "Too small to be attacked";
  return `${reason === "shield" ? "By a shield" : "On vacation"} for ${countdown(until_ms)}`;
}

export function cellName({ kind, name, oasis_type }) {
  if (kind === "oasis") return `${title(oasis_type)} oasis`;
  return name ?? { empty: "Wilderness", npc_village: "Free village" }[kind] ?? title(kind);
}

function missionsAt({ kind, relation, reserved, target }) {
  if (kind === "yggdrasil") return missionsAtTree(game.world.yggdrasil);
  if (relation === "own" || relation === "ally") return ["reinforce"];
  if (relation === "pact") return [];
  if (target.protection)
    return target.protection.reason === "small" && kind !== "oasis" ? ["scout"] : [];
  const missions = {
    empty: reserved ? [] : ["found_village"],
    npc_village: ["raid", "attack", "scout"],
    oasis: ["raid", "attack", "claim_oasis"],
    player_village: [
      "raid",
      "attack",
      "siege",
      "scout",
      ...(target.conquerable ? ["conquer"] : []),
    ],
  };
  return missions[kind] ?? [];
}

/** The map does not say whether its holder is an ally, so both ways are offered. */
function missionsAtTree(held) {
  if (!held) return ["attack"];
  const isOurs =
    held.player_id === game.me.id || (held.alliance_id && held.alliance_id === game.me.alliance_id);
  return isOurs ? ["reinforce"] : ["attack", "reinforce"];
}

function ways(cell) {
  const { x, y } = cell;
  const link = (kind, label, screen, query) => linkButton([icon(kind), label], screen, query);
  const own = game.villages.find((village) => isSameCell(village, cell));
  const enter = own && link("hall", "Enter", "village", { village: own.id });
  if (own === game.village) return enter;
  const missions = missionsAt(cell);
  return [
    enter,
    missions.map((mission) => link(mission, title(mission), "send", { mission, x, y })),
    missions.includes("raid") && link("plus", "Farm list", "farms", { x, y }),
    cell.kind === "player_village" && link("trade", "Send goods", "market", { x, y }),
  ];
}
