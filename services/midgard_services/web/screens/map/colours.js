// Who and what has which colour on the map.

import { game } from "../../core/game.js";
import { GOLD } from "../../ui/brush.js";

const BANNERS = [
  "#e8604c",
  "#62b6f0",
  "#c58af0",
  "#f0964a",
  "#4fd6c0",
  "#f08ab8",
  "#a9d85a",
  "#8a97f5",
];
const UNALLIED = "#d9d2bf";
const OASES = { wood: "#6fbf73", clay: "#dd8d62", iron: "#a9bccb", wheat: "#e6cd6b" };

export function allianceColour(atlas, id) {
  const place = [...atlas.alliances.keys()].indexOf(id);
  return place < 0 ? UNALLIED : BANNERS[place % BANNERS.length];
}

export function playerColour(atlas, id) {
  return id === game.me?.id ? GOLD : allianceColour(atlas, atlas.players.get(id)?.alliance);
}

/** The resource that an oasis is drawn by, and its colour. */
export function oasisLook(type) {
  const [resource] = Object.keys(game.rules.oases.types[type].bonus_percent);
  return { resource, colour: OASES[resource] };
}
