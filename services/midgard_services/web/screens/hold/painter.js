// Paints a hold.

import { game } from "../../core/game.js";
import {
  BLOOD,
  BONE,
  caption,
  disc,
  FROST,
  GOLD,
  glyph,
  grain,
  INK,
  longhouse,
  pine,
  raster,
  token,
} from "../../ui/brush.js";
import { calm } from "../../ui/viewport.js";
import { reachOf } from "./cards.js";
import { thingsIn } from "./picture.js";
import { nameOf } from "./words.js";

const FOG = [16, 23, 29];
const GROUND = {
  ".": [86, 120, 70],
  f: [52, 88, 58],
  m: [88, 96, 66],
  "~": [50, 98, 128],
  "?": [60, 84, 60],
};
const CLASSES = { warrior: "#e9a85c", mage: "#c9a2f5", ranger: "#a9d85a", guard: "#8cc6f0" };
const AROUND = [-2, -1, 0, 1, 2];
const STRIDE_MS = 220;
const FLOAT_MS = 1200;
const ROOFS = ["#8a6a34", "#5d7040", "#7d3a2c", "#4f6a7d", "#6d5a48"];

/** A function that paints the `scene`: its `picture`, the `chosen` id, and the `preview`. */
export function painter(port, scene) {
  let walkers = new Map();
  let layers = {};
  let paintedAt = 0;

  return (pen, time) => {
    const { picture, chosen, preview } = scene;
    if (layers.land !== picture.land) layers = layersOf(picture.land);
    walkers = stride(walkers, picture, calm ? 1 : 1 - Math.exp((paintedAt - time) / STRIDE_MS));
    paintedAt = time;
    const at = ({ id, x, y }) => port.toPixels(...(walkers.get(id) ?? [x, y]));
    paintGround(pen, port, layers);
    paintThings(pen, picture, at, port.scale);
    for (const each of picture.bounties) paintFlag(pen, at(each), each, time);
    const marked = thingsIn(picture).find(({ id }) => id === chosen);
    if (marked) paintChoice(pen, at(marked), port.scale, marked, picture);
    if (preview)
      paintReach(pen, port.toPixels(preview.x, preview.y), port.scale * reachOf(preview, picture));
    paintCursor(pen, port, preview);
    for (const floater of scene.floaters) paintFloater(pen, port, floater, time);
  };
}

function paintChoice(pen, [x, y], size, thing, picture) {
  const radius = Math.max(12, size * (1.5 + (thing.radius ?? 0)));
  disc(pen, x, y, radius, null, GOLD, 2);
  paintReach(pen, [x, y], size * reachOf(thing, picture));
  if (picture.adventurers.includes(thing)) caption(pen, nameOf(thing.id), x, y + radius + 14, GOLD);
}

function paintReach(pen, [x, y], radius) {
  if (radius) disc(pen, x, y, radius, "#f0c56018", "#f0c56088", 1);
}

function paintFloater(pen, port, { x, y, text, colour, from }, time) {
  const age = (time - from) / FLOAT_MS;
  if (age > 1) return;
  const [across, down] = port.toPixels(x, y);
  caption(pen, text, across, down - 16 - (calm ? 0 : 22 * age), colour, 13);
}

/** Where each walker is drawn: a `share` of the way from where it was to its tile. */
function stride(walkers, { adventurers, enemies }, share) {
  const step = ({ id, x, y }) => {
    const [fromX, fromY] = walkers.get(id) ?? [x, y];
    return [id, [fromX + (x - fromX) * share, fromY + (y - fromY) * share]];
  };
  return new Map([...adventurers, ...enemies].map(step));
}

function paintThings(pen, { buildings, chests, strongholds, enemies, adventurers }, at, size) {
  const roadsFirst = (one, other) => (other.kind === "road") - (one.kind === "road");
  for (const each of buildings.toSorted(roadsFirst)) paintBuilding(pen, at(each), size, each);
  for (const each of chests) glyph(pen, "chest", ...at(each), size * 1.4, GOLD);
  for (const each of strongholds) {
    paintFigure(pen, at(each), size * 2.2, { ...each, kind: "stronghold" }, INK, BLOOD);
  }
  for (const each of enemies) paintFigure(pen, at(each), size * 0.9, each, "#3a1512", "#ff8f7d");
  for (const each of adventurers.filter(({ inside }) => inside === null)) {
    paintFigure(pen, at(each), size, each, CLASSES[each.kind] ?? BONE, INK);
  }
}

function layersOf(land) {
  const ground = raster(land.length, (x, y) => {
    const light = land[y][x] === "?" ? 1 : 0.95 + 0.1 * grain(x, y);
    return [...GROUND[land[y][x]].map((value) => value * light), 255];
  });
  const fog = raster(land.length, (x, y) => [...FOG, 255 * fogAt(land, x, y)]);
  return { land, ground, fog };
}

/** From 0 to 1. Fog frays into the seen tiles beside it. */
function fogAt(land, x, y) {
  if (land[y][x] === "?") return 1;
  let fogged = 0;
  for (const down of AROUND) {
    for (const across of AROUND) fogged += land[y + down]?.[x + across] === "?";
  }
  return Math.min(1, (2.2 * fogged) / AROUND.length ** 2);
}

function paintGround(pen, port, { land, ground, fog }) {
  const place = [...port.toPixels(-0.5, -0.5), land.length * port.scale, land.length * port.scale];
  pen.fillStyle = INK;
  pen.fillRect(0, 0, port.width, port.height);
  pen.drawImage(ground, ...place);
  if (port.scale >= 6) paintGrowth(pen, port, land);
  pen.drawImage(fog, ...place);
}

function paintGrowth(pen, port, land) {
  const { left, top, right, bottom } = port.bounds();
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++) paintTile(pen, port, land[y][x], x, y);
  }
}

function paintTile(pen, port, tile, x, y) {
  if (tile === "?" || grain(x, y) > (tile === "f" ? 0.45 : 0.1)) return;
  const at = port.toPixels(x + grain(y, x) - 0.5, y - 0.3);
  if (tile === "f") pine(pen, ...at, port.scale * 1.9);
  else glyph(pen, tile === "~" ? "wave" : "tuft", ...at, port.scale * 0.8, "#ffffff30");
}

function paintBuilding(pen, [x, y], size, building) {
  const { kind, radius } = building;
  if (kind === "road") {
    pen.fillStyle = "#a8936a";
    pen.fillRect(x - size / 2, y - size / 2, size + 0.5, size + 0.5);
  } else if (kind === "castle") {
    paintCastle(pen, x, y, radius * size);
    paintHealth(pen, x, y - radius * size * 0.62, radius * size * 0.6, building);
  } else {
    const side = (2 * radius + 1) * size;
    const recruit = game.rules.holds.buildings[kind]?.recruits;
    const roof = CLASSES[recruit] ?? ROOFS[kind.length % ROOFS.length];
    if (radius) longhouse(pen, x, y, side * 1.15, roof);
    token(
      pen,
      kind,
      x + radius * size,
      y - radius * size,
      Math.max(9, size * 0.85),
      INK,
      CLASSES[recruit] ?? GOLD,
    );
    if (building.hp < building.max_hp) paintHealth(pen, x, y - side * 0.8, side, building);
  }
}

function paintCastle(pen, x, y, radius) {
  disc(pen, x, y, radius, "#93845aaa");
  pen.fillStyle = "#b3a173aa";
  pen.fillRect(x - radius, y - radius / 20, 2 * radius, radius / 10);
  pen.fillRect(x - radius / 20, y - radius, radius / 10, 2 * radius);
  disc(pen, x, y, radius * 0.97, null, "#3f5a36", radius / 10);
  pen.setLineDash([radius / 25, radius / 60]);
  disc(pen, x, y, radius * 0.97, null, "#6b4a2e", radius / 18);
  pen.setLineDash([]);
  for (const [across, down] of [
    [-1, -1],
    [1, -1],
    [-1, 1],
    [1, 1],
  ]) {
    longhouse(pen, x + across * radius * 0.5, y + down * radius * 0.45, radius * 0.28, "#5d7040");
  }
  longhouse(pen, x, y - radius * 0.1, radius * 0.7, "#8f3a2b");
}

function paintFigure(pen, [x, y], size, figure, colour, ink) {
  const radius = Math.max(6, size);
  token(pen, figure.kind, x, y, radius, colour, ink);
  paintHealth(pen, x, y - radius - 7, 2 * radius, figure);
}

function paintHealth(pen, x, y, width, { hp, max_hp }) {
  pen.fillStyle = INK;
  pen.fillRect(x - width / 2 - 1, y - 1, width + 2, 6);
  pen.fillStyle = hp / max_hp > 0.4 ? "#86d174" : BLOOD;
  pen.fillRect(x - width / 2, y, (width * hp) / max_hp, 4);
}

function paintFlag(pen, [x, y], { kind, reward }, time) {
  const flutter = calm ? 0 : 2 * Math.sin(time / 250);
  pen.fillStyle = BONE;
  pen.fillRect(x - 1, y - 42, 2, 42);
  pen.fillStyle = { explore: GOLD, kill: BLOOD, defend: FROST }[kind];
  pen.fill(new Path2D(`M${x} ${y - 42}l32 ${flutter}-7 10 7 10L${x} ${y - 22}z`));
  glyph(pen, kind, x + 12, y - 32, 14, INK);
  caption(pen, reward, x + 14, y - 47, GOLD);
}

function paintCursor(pen, port, preview) {
  const tile = preview ?? port.cursor;
  if (!tile) return;
  const [x, y] = port.toPixels(tile.x, tile.y);
  const radius = game.rules.holds.buildings[tile.kind]?.radius ?? (preview ? 1 : 0);
  const side = (2 * radius + 1) * port.scale;
  const square = [x - side / 2, y - side / 2, side, side];
  const colour = preview?.valid ? FROST : BLOOD;
  Object.assign(pen, {
    strokeStyle: preview ? colour : "#f1e8d288",
    fillStyle: `${colour}88`,
    lineWidth: 2,
  });
  pen.strokeRect(...square);
  if (!preview) return;
  pen.fillRect(...square);
  glyph(pen, preview.kind, x, y, side * 0.7, BONE);
}
