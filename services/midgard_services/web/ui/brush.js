// The strokes that the map and the hold share. Places and sizes are in pixels.

import { drawing } from "./icons.js";

export const INK = "#10171d";
export const BONE = "#f1e8d2";
export const GOLD = "#f0c560";
export const BLOOD = "#e8604c";
export const FROST = "#62b6f0";

const outlines = new Map();

/** A number from 0 to 1 that is always the same for a cell. It only places scenery. */
export function grain(x, y) {
  let mixed = Math.imul(x, 374761393) + Math.imul(y, 668265263);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 1274126177);
  return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
}

/** An image with one pixel for each cell. `colourAt` gives red, green, blue and opacity. */
export function raster(side, colourAt) {
  const image = new ImageData(side, side);
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side; x++) image.data.set(colourAt(x, y), 4 * (y * side + x));
  }
  const canvas = document.createElement("canvas");
  canvas.width = side;
  canvas.height = side;
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

export function disc(pen, x, y, radius, colour, edge, edgeWidth = 1.5) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  if (colour) {
    pen.fillStyle = colour;
    pen.fill();
  }
  if (edge) {
    pen.strokeStyle = edge;
    pen.lineWidth = edgeWidth;
    pen.stroke();
  }
}

export function glyph(pen, kind, x, y, size, colour) {
  if (!outlines.has(kind)) outlines.set(kind, new Path2D(drawing(kind)));
  pen.save();
  pen.translate(x - size / 2, y - size / 2);
  pen.scale(size / 24, size / 24);
  Object.assign(pen, { strokeStyle: colour, lineWidth: 2.2, lineCap: "round", lineJoin: "round" });
  pen.stroke(outlines.get(kind));
  pen.restore();
}

/** A round shield with a drawing on it. */
export function token(pen, kind, x, y, radius, colour, ink = INK) {
  disc(pen, x, y, radius, colour, ink);
  if (radius >= 6) glyph(pen, kind, x, y, radius * 1.35, ink);
}

export function caption(pen, text, x, y, colour = BONE, size = 12) {
  pen.font = `600 ${size}px Georgia, serif`;
  Object.assign(pen, { textAlign: "center", lineJoin: "round", lineWidth: 3 });
  Object.assign(pen, { strokeStyle: "#10171dcc", fillStyle: colour });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/** Paints layers of an SVG path and its colour, drawn in a square of 20 about the origin. */
function figure(pen, x, y, size, layers) {
  pen.save();
  pen.translate(x, y);
  pen.scale(size / 20, size / 20);
  for (const [shape, colour] of layers) {
    pen.fillStyle = colour;
    pen.fill(shape);
  }
  pen.restore();
}

const SHADOW = new Path2D("M-11 7a11 3 0 1 0 22 0a11 3 0 1 0-22 0");
const WALLS = new Path2D("M-8 0-4-6 0 0h8v7H-8z");
const ROOF = new Path2D("M-4-7H6l4 8H0z");
const GABLE = new Path2D("M-10 1-3-10l1 .6L-9 1.6zM1 1-6-9.4l1-.6L2 .5z");
const DOOR = new Path2D("M-5.5 7V2.5h3V7zM3 3h2v2H3z");
const PINE = new Path2D("M0-11-5-2h2l-4 8h6v3h2V6h6L3-2h2z");
const PINE_LIGHT = new Path2D("M0-11-5-2h2l-4 8h7z");

export function longhouse(pen, x, y, size, roof) {
  figure(pen, x, y, size, [
    [SHADOW, "#0005"],
    [WALLS, "#6b4a2e"],
    [ROOF, roof],
    [GABLE, "#d9c49a"],
    [DOOR, "#ffcf70"],
  ]);
}

export function pine(pen, x, y, size) {
  figure(pen, x, y, size, [
    [PINE, "#1c3a2c"],
    [PINE_LIGHT, "#2a5039"],
  ]);
}
