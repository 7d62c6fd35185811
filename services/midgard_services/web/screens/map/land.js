// The ground under the map. Its woods and moors are scenery: the rules know only zones.

import { game } from "../../core/game.js";
import { caption, disc, grain, pine, raster } from "../../ui/brush.js";
import { clamp } from "../../ui/viewport.js";

const SEA = "#0e1c27";
const COAST = 14;
// From the world tree to the rim: golden meadow, pasture, moor and frost.
const CLIMATES = [
  [122, 124, 66],
  [72, 106, 64],
  [58, 92, 66],
  [60, 88, 76],
  [84, 104, 104],
  [150, 168, 176],
];

let ground = null;

function hills(x, y, span) {
  const [column, line] = [Math.floor(x / span), Math.floor(y / span)];
  const ease = (share) => share * share * (3 - 2 * share);
  const [across, down] = [ease(x / span - column), ease(y / span - line)];
  const along = (at) => grain(column, at) * (1 - across) + grain(column + 1, at) * across;
  return along(line) * (1 - down) + along(line + 1) * down;
}

function woodedness(x, y) {
  return 0.5 * hills(x, y, 29) + 0.3 * hills(x, y, 9) + 0.2 * hills(x, y, 3);
}

function groundColour(x, y, radius) {
  const wood = woodedness(x, y);
  const offshore = Math.max(Math.abs(x), Math.abs(y)) - radius - 1 - (COAST - 4) * wood;
  if (offshore > 0) return [38, 78, 98, 255 * clamp(1 - offshore / 5, 0, 1)];
  const north = clamp((Math.hypot(x, y) / radius) * 3.6 + wood - 0.5, 0, CLIMATES.length - 1.01);
  const [near, far] = CLIMATES.slice(Math.floor(north));
  const slope = woodedness(x + 1, y + 1) - wood;
  const light = 1.22 - 0.5 * wood + 0.55 * slope;
  return [...near.map((value, i) => (value + (far[i] - value) * (north % 1)) * light), 255];
}

export function paintLand(pen, port) {
  const { radius } = game.rules.map;
  const reach = radius + COAST;
  ground ??= raster(2 * reach + 1, (x, y) => groundColour(x - reach, y - reach, radius));
  pen.fillStyle = SEA;
  pen.fillRect(0, 0, port.width, port.height);
  const side = ground.width * port.scale;
  pen.drawImage(ground, ...port.toPixels(-reach - 0.5, -reach - 0.5), side, side);
  if (port.scale >= 14) paintCells(pen, port);
  paintZones(pen, port);
}

function paintCells(pen, port) {
  const { left, top, right, bottom } = port.bounds();
  const [west, north] = port.toPixels(left - 0.5, top - 0.5);
  const [east, south] = port.toPixels(right + 0.5, bottom + 0.5);
  pen.fillStyle = "#00000014";
  for (let x = west; x <= east + 1; x += port.scale) pen.fillRect(x, north, 1, south - north);
  for (let y = north; y <= south + 1; y += port.scale) pen.fillRect(west, y, east - west, 1);
  pen.globalAlpha = clamp((port.scale - 14) / 10, 0, 0.85);
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++) {
      const chance = grain(x, y);
      if (chance > (woodedness(x, y) - 0.47) * 3 + 0.02 && chance > 0.015) continue;
      const [across, down] = port.toPixels(
        x + grain(y, x) * 0.8 - 0.4,
        y + grain(x, y + 1) * 0.8 - 0.4,
      );
      pine(pen, across, down, port.scale * (0.5 + 0.4 * grain(x + 1, y)));
    }
  }
  pen.globalAlpha = 1;
}

function paintZones(pen, port) {
  const [x, y] = port.toPixels(0, 0);
  let inner = 0;
  for (const [name, { up_to: outer }] of Object.entries(game.rules.map.zones)) {
    if (outer) disc(pen, x, y, outer * port.scale, null, "#f0c56055", 1);
    const middle = (inner + (outer ?? game.rules.map.radius)) / 2;
    const spaced = [...name.toUpperCase()].join(" ");
    if (port.scale < 8) caption(pen, spaced, x, y + (middle + 6) * port.scale, "#f1e8d2bb", 11);
    inner = outer;
  }
}
