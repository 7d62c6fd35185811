// All that stands or moves on the map. North is up, so a cell's y is the viewport's -y.

import { isHostile } from "../../core/dangers.js";
import { game, now } from "../../core/game.js";
import {
  BLOOD,
  BONE,
  caption,
  disc,
  FROST,
  GOLD,
  glyph,
  INK,
  longhouse,
  token,
} from "../../ui/brush.js";
import { calm, clamp } from "../../ui/viewport.js";
import { bonusesOf } from "./colours.js";
import { paintLand } from "./land.js";

// From these widths of a cell, dots become drawings, and villages get their own names.
const DRAWN = 10;
const DETAILED = 14;
const LABELLED = 24;
const RIPPLE_MS = 2500;

/** `scene` has the `atlas`, its `colourOf`, the `chosen` cell, the `ripples`, and `pastMs` if it is history. */
export function paintMap(pen, port, scene, time) {
  paintLand(pen, port);
  const { atlas } = scene;
  if (!atlas) return;
  const { left, top, right, bottom } = port.bounds(8);
  const paintEach = (things, paint) => {
    for (const thing of things) {
      if (thing.x < left || thing.x > right || -thing.y < top || -thing.y > bottom) continue;
      paint(pen, port.toPixels(thing.x, -thing.y), port.scale, thing, scene);
    }
  };
  paintEach(atlas.villages, paintTerritory);
  paintEach(atlas.oases, paintOasis);
  paintEach(atlas.npcs, paintNpc);
  paintYggdrasil(pen, port);
  paintEach(atlas.villages, paintVillage);
  paintEach(atlas.villages, nameWriter());
  if (scene.pastMs === null) for (const march of game.marches) paintMarch(pen, port, march, time);
  if (!calm) for (const ripple of scene.ripples) paintRipple(pen, port, ripple, time);
  paintFrame(pen, port, port.cursor, "#f1e8d266");
  paintFrame(pen, port, scene.chosen && { x: scene.chosen.x, y: -scene.chosen.y }, GOLD);
}

function glow(pen, x, y, radius, colour) {
  const light = pen.createRadialGradient(x, y, 0, x, y, radius);
  light.addColorStop(0, `${colour}77`);
  light.addColorStop(1, `${colour}00`);
  disc(pen, x, y, radius, light);
}

function paintTerritory(pen, [x, y], scale, { player, population }, { colourOf }) {
  glow(pen, x, y, 14 + scale * 1.2 + 1.5 * Math.sqrt(population), colourOf(player));
}

function paintOasis(pen, [x, y], scale, { type, player }, { colourOf, oasisType }) {
  if (oasisType && type !== oasisType) return;
  const bonuses = bonusesOf(type);
  const across = (place) => place - (bonuses.length - 1) / 2;
  if (scale >= DRAWN) {
    const size = Math.max(scale, 20);
    const width = (size * 0.56) / Math.sqrt(bonuses.length) - 1;
    disc(pen, x, y, size * 0.42, "#17343acc", `${bonuses[0].colour}99`, 1);
    for (const [place, { resource, colour }] of bonuses.entries()) {
      glyph(pen, resource, x + across(place) * width * 0.9, y, width, colour);
    }
    const percents = bonuses.map(({ percent }) => percent).join("+");
    if (scale >= LABELLED) caption(pen, `${percents}%`, x, y + size * 0.58, BONE, 10);
  } else {
    paintSpecks(
      pen,
      [x, y],
      Math.max(oasisType ? 4 : 1, scale * 0.45),
      bonuses,
      oasisType ? "" : "88",
    );
  }
  if (player) disc(pen, x, y, Math.max(2, scale * 0.45), null, colourOf(player), 2);
}

function paintSpecks(pen, [x, y], size, bonuses, opacity) {
  for (const [place, { colour }] of bonuses.entries()) {
    pen.fillStyle = colour + opacity;
    pen.fillRect(x + (place - bonuses.length / 2) * size, y - size / 2, size, size);
  }
}

function paintNpc(pen, [x, y], scale) {
  if (scale >= DRAWN) longhouse(pen, x, y, Math.max(scale * 0.85, 15), "#3d4148");
  else disc(pen, x, y, Math.max(1.2, scale * 0.35), "#1b2026bb");
}

function paintYggdrasil(pen, port) {
  const [x, y] = port.toPixels(0, 0);
  const radius = Math.max(15, port.scale * 0.8);
  glow(pen, x, y, radius * 4, GOLD);
  token(pen, "tree", x, y, radius, INK, GOLD);
  caption(pen, "Yggdrasil", x, y - radius - 7, GOLD, 14);
}

function villageSize(scale, population) {
  return Math.max(Math.min(12 + 3 * scale, 22), scale) * clamp(0.9 + population / 500, 1, 1.5);
}

function paintVillage(pen, [x, y], scale, { player, population }, { colourOf }) {
  longhouse(pen, x, y, villageSize(scale, population), colourOf(player));
}

/** Writes the names that have room, from the top down. */
function nameWriter() {
  const written = [];
  return (pen, [x, y], scale, { name, player, population }, { atlas, colourOf }) => {
    const isCrowded = written.some(([u, v]) => Math.abs(u - x) < 90 && Math.abs(v - y) < 18);
    if ((scale < 2.5 || isCrowded) && player !== game.me?.id) return;
    written.push([x, y]);
    const text = scale < DETAILED ? atlas.player(player) : name;
    caption(pen, text, x, y + villageSize(scale, population) / 2 + 12, colourOf(player));
  };
}

function paintMarch(pen, port, march, time) {
  const ends = [port.toPixels(march.from_x, -march.from_y), port.toPixels(march.x, -march.y)];
  const [from, to] = march.returning ? ends.reverse() : ends;
  const share = clamp((now() - march.departed_ms) / (march.arrives_ms - march.departed_ms), 0, 1);
  const [x, y] = from.map((start, axis) => start + (to[axis] - start) * share);
  const foreign = isHostile(march) ? BLOOD : FROST;
  const own = march.returning ? BONE : GOLD;
  const colour = march.player_id === game.me.id ? own : foreign;
  pen.save();
  pen.setLineDash([6, 6]);
  Object.assign(pen, { strokeStyle: colour, lineWidth: 2, lineDashOffset: calm ? 0 : time / 60 });
  pen.beginPath();
  pen.moveTo(...to);
  pen.lineTo(x, y);
  pen.stroke();
  pen.restore();
  token(pen, march.mission, x, y, clamp(port.scale * 0.35, 7, 13), colour);
}

function paintRipple(pen, port, { x, y, from }, time) {
  const age = (time - from) / RIPPLE_MS;
  if (age < 0 || age > 1) return;
  pen.globalAlpha = 1 - age;
  disc(pen, ...port.toPixels(x, -y), 8 + age * (22 + port.scale), null, GOLD, 2);
  pen.globalAlpha = 1;
}

function paintFrame(pen, port, cell, colour) {
  if (!cell) return;
  const [x, y] = port.toPixels(cell.x, cell.y);
  const side = Math.max(port.scale, 10);
  Object.assign(pen, { strokeStyle: colour, lineWidth: 2 });
  pen.strokeRect(x - side / 2, y - side / 2, side, side);
}
