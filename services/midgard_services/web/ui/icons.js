// Line drawings on a grid of 24, for both the page and its canvases.

import { h } from "../core/dom.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const DRAWINGS = {
  anvil: "M2 7h20c-1 3-4 4-7 4v4l3 4H6l3-4v-4C5 11 3 10 2 7z",
  axe: "M4 21 16 5M12 7l3 3c1 1 2 3 1 6 4-1 6-4 6-8-3 1-5 0-7-3z",
  banner: "M6 22V2M6 4h14l-4 4.5 4 4.5H6",
  bow: "M6 3c10 1 14 5 15 15zM4 20 19 5M4 16v4h4",
  catapult: `M3 17h18M7 17 18 6M12 12l4 5${ring(19, 5, 2)}${ring(6, 19, 2)}${ring(18, 19, 2)}`,
  chest: "M3 20V10a5 5 0 0 1 5-5h8a5 5 0 0 1 5 5v10zM3 12h18M12 10v5",
  check: "M4 13l5 5L20 6",
  clay: "M8 3h8M9 3v3c-3 2-5 4-5 8s3 7 5 7h6c2 0 5-3 5-7s-2-6-5-8V3M5 13h14",
  close: "M6 6l12 12M18 6 6 18",
  compass: `${ring(12, 12, 9.5)}M16 8l-2.5 5.5L8 16l2.5-5.5z`,
  crown: "M4 19 3 7l5 4 4-7 4 7 5-4-1 12z",
  dagger: "M20 4l-1 5-9 8-3-3 8-9zM5 12l7 7M8 16l-4 4",
  door: "M10 4H4v16h6M9 12h12M17 8l4 4-4 4",
  drop: "M12 3c4 5 7 8 7 12a7 6.5 0 0 1-14 0c0-4 3-7 7-12z",
  gavel: "M3 21h10M9 8l5-5 7 7-5 5zM12 12l-8 6",
  gold: `${ring(12, 12, 9)}M10 17V7M10 11l5-3M10 14.5l5-3`,
  hall: "M2 14 14 3M22 14 10 3M5 12v9h14v-9M10 21v-6h4v6",
  hammer: "M4 15h16v5l-8 2-8-2zM10 15V3h4v12",
  helm: "M4 15a8 11 0 0 1 16 0zM12 4v17M4 15v3l4 2M20 15v3l-4 2",
  help: `${ring(12, 12, 9.5)}M9 9.5c0-4 6.5-3.5 6 0-.5 2-3 2-3 4.5M12 17v.5`,
  horn: "M3 5c1 10 7 16 18 14-6-2-9-7-9-14zM4 9h8",
  horse: "M7 21c0-4 2-6 5-9l-6 2-2-3 7-6V2l3 3c5 2 6 9 5 16z",
  hourglass: "M6 3h12M6 21h12M7 3c0 7 10 11 10 18M17 3c0 7-10 11-10 18",
  iron: "M2 19l3-7h14l3 7zM7 12l2-6h6l2 6",
  mail: "M3 5h18v14H3zM3 6l9 7 9-7",
  map: "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14",
  minus: "M5 12h14",
  pause: "M8 5v14M16 5v14",
  paw: `M7 19c0-8 10-8 10 0-3 2-7 2-10 0${ring(5, 11, 1.5)}${ring(9.5, 6, 1.5)}${ring(14.5, 6, 1.5)}${ring(19, 11, 1.5)}`,
  person: `${ring(12, 8, 4)}M4 21c0-10 16-10 16 0`,
  people: `${ring(9, 8, 3.5)}M2 21c0-9 14-9 14 0M16 5c4 1 4 5 0 6M18 15c3 1 4 3 4 6`,
  play: "M7 4l13 8-13 8z",
  plus: "M5 12h14M12 5v14",
  pulse: "M2 12h5l3-8 4 16 3-8h5",
  ram: "M2 12h18l2 2-2 2H2zM5 12l6-7 6 7M6 16v4M16 16v4",
  raven: "M2 19l7-7c1-6 6-9 9-5l4 1-4 2c0 6-6 8-16 9M11 18v4M14 17v5",
  road: "M8 3 4 21M16 3l4 18M12 5v3M12 11v3M12 17v3",
  rune: "M8 21V3l8 5-8 4 9 9",
  scales: "M12 3v18M7 21h10M4 7h16M5 7l-3 7c2 2 4 2 6 0zM19 7l-3 7c2 2 4 2 6 0z",
  scroll: "M7 3h13v15a3 3 0 0 1-3 3H6a3 3 0 0 1-3-3v-1h11c0 2 1 4 3 4M7 3v14M11 8h5M11 12h5",
  search: `${ring(10, 10, 6.5)}M15 15l6 6`,
  shield: `${ring(12, 12, 9.5)}${ring(12, 12, 2.5)}M12 3v6M12 15v6M3 12h6M15 12h6`,
  ship: "M2 11c0 6 3 9 10 9s10-3 10-9c-2 4-4 5-10 5s-8-1-10-5M12 16V2M7 4h10v8H7z",
  skull: `M8 21v-4C1 14 4 3 12 3s11 11 4 14v4zM12 18v3${ring(9, 11, 1)}${ring(15, 11, 1)}`,
  store: "M7 3h10c3 5 3 13 0 18H7C4 16 4 8 7 3zM5 8h14M5 16h14",
  swords: "M4 3l15 15M20 3 5 18M15 20l6-6M3 14l6 6M19 18l2 3M5 18l-2 3",
  tower: "M6 21 7 9 5 7V3h3v2h2.5V3h3v2H16V3h3v4l-2 2 1 12zM12 21v-5",
  tree: "M12 2v20M12 14 4 7M12 14l8-7M12 8 8 4M12 8l4-4M12 17l-6 4M12 17l6 4M7 10H2M17 10h5",
  tuft: "M12 20V6M8 20 4 10M16 20l4-10",
  wand: "M4 21 14 9M17 2v3M17 9v3M12 7h2M20 7h2M16 7h2",
  wall: "M3 21V7l3-4 3 4 3-4 3 4 3-4 3 4v14zM9 7v14M15 7v14",
  wave: "M0 12c4-5 8 5 12 0s8 5 12 0",
  wheat:
    "M12 22V3M12 10C9 10 7 8 7 5c3 0 5 2 5 5 0-3 2-5 5-5 0 3-2 5-5 5M12 17c-4 0-6-2-6-5 4 0 6 2 6 5 0-3 2-5 6-5 0 3-2 5-6 5",
  wood: "M12 2 6 10h3l-5 8h16l-5-8h3zM12 18v4",
};

// What each drawing also stands for. A ruleset may have other kinds, and they get a rune.
const STANDS_FOR = {
  anvil: ["smithy", "foundry"],
  axe: ["bondi", "raid", "warrior", "sawmill"],
  bow: ["ranger", "ranger_lodge"],
  catapult: ["siege", "workshop"],
  clay: ["clay_pit", "brickyard"],
  compass: ["explore", "intercept"],
  crown: ["hero", "hero_mansion", "chieftain", "conquer"],
  chest: ["cellar"],
  dagger: ["raider"],
  wand: ["mage", "mage_tower"],
  drop: ["fountain", "claim_oasis"],
  hall: ["great_hall", "castle"],
  hammer: ["builder", "builders_guild"],
  helm: ["huskarl", "guard", "guard_post"],
  horn: ["inn"],
  horse: ["stable", "valkyria"],
  iron: ["iron_mine"],
  paw: ["ulfhednar", "wolf", "boar", "bear"],
  raven: ["scout"],
  scales: ["market", "trade"],
  scroll: ["library"],
  shield: ["skjaldmaer", "reinforce", "defend", "withdraw"],
  ship: ["settler", "found_village", "residence"],
  skull: ["draugr", "troll", "dragon", "kill"],
  store: ["warehouse"],
  swords: ["attack", "barracks", "berserker"],
  tower: ["arrow_tower", "stronghold"],
  wheat: ["farm", "mill", "granary"],
  wood: ["woodcutter", "garden"],
};

const BY_KIND = new Map(Object.entries(DRAWINGS));
for (const [name, kinds] of Object.entries(STANDS_FOR)) {
  for (const kind of kinds) BY_KIND.set(kind, DRAWINGS[name]);
}

export function drawing(kind) {
  return BY_KIND.get(kind) ?? DRAWINGS.rune;
}

export function icon(kind) {
  const attributes = { viewBox: "0 0 24 24", "aria-hidden": "true", "data-kind": kind };
  return h("svg.icon", attributes, h("path", { d: drawing(kind) }));
}
