// What lies over the map: a newcomer's welcome, the key, and the chosen cell.

import { h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { coordinates, counted, number, title } from "../../core/words.js";
import { iconButton } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { address, army, facts, named, note } from "../../ui/parts.js";
import { allianceColour } from "./colours.js";

const KEY_LENGTH = 8;

export function welcome(atlas) {
  const figure = (count, what) => h("div", h("b", number(count)), what);
  return h(
    "section.card.welcome",
    h("h2", "Carve your saga"),
    h(
      "p",
      "Raise a hall, feed an army and swear oaths. Whoever first takes Yggdrasil wins the world.",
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

export function key(atlas) {
  const alliances = [...atlas.alliances.values()].slice(0, KEY_LENGTH);
  const swatch = (id) =>
    h(
      "svg.icon",
      { viewBox: "0 0 24 24" },
      h("path", { d: "M4 3h16v18l-8-5-8 5z", fill: allianceColour(atlas, id), stroke: "none" }),
    );
  return alliances.map(({ id, name }) => h("li", swatch(id), named(name)));
}

export function cellPanel(cell, close) {
  const { village } = game;
  const bonus = Object.entries(game.rules.oases.types[cell.oasis_type]?.bonus_percent ?? {});
  const away = village && Math.hypot(cell.x - village.x, cell.y - village.y);
  const alliance = () =>
    h("a", { href: address("alliance", { id: cell.alliance_id }) }, named(cell.alliance_tag));
  return h(
    "section.card.cell",
    h("h2", named(cellName(cell)), iconButton("close", "Close", close)),
    note(
      `${coordinates(cell)} · ${title(cell.zone)} zone`,
      cell.reserved && " · kept for newcomers",
    ),
    facts(
      cell.player_name && ["Held by", named(cell.player_name)],
      cell.alliance_tag && ["Alliance", alliance()],
      cell.relation && ["Standing", title(cell.relation)],
      cell.population && ["Population", number(cell.population)],
      bonus.length && ["Bonus", bonus.map(([kind, percent]) => `+${percent}% ${kind}`).join(", ")],
      cell.animals && ["Animals", army(cell.animals)],
      cell.kind === "yggdrasil" && ["Opens on", `Day ${game.rules.yggdrasil.opens_on_day}`],
      away && ["Distance", counted(Number(away.toFixed(1)), "field")],
    ),
    h(
      "div.actions",
      village ? ways(cell) : h("a.button.primary", { href: "#join" }, "Claim your land"),
    ),
  );
}

export function cellName({ kind, name, oasis_type }) {
  if (kind === "oasis") return `${title(oasis_type)} oasis`;
  return name ?? { empty: "Wilderness", npc_village: "Free village" }[kind] ?? title(kind);
}

function missionsAt({ kind, relation, reserved }) {
  const friendly = relation === "own" || relation === "ally";
  const missions = {
    empty: reserved ? [] : ["found_village"],
    npc_village: ["raid", "attack", "scout"],
    oasis: friendly ? ["reinforce"] : ["raid", "attack", "claim_oasis"],
    player_village: friendly ? ["reinforce"] : ["raid", "attack", "siege", "scout"],
    yggdrasil: ["attack"],
  };
  return missions[kind] ?? [];
}

function ways(cell) {
  const { x, y } = cell;
  const link = (kind, label, href) => h("a.button", { href }, icon(kind), label);
  if (x === game.village.x && y === game.village.y) return link("hall", "Enter", "#village");
  return [
    missionsAt(cell).map((mission) =>
      link(mission, title(mission), address("send", { mission, x, y })),
    ),
    cell.kind === "player_village" && link("trade", "Send goods", address("market", { x, y })),
  ];
}
