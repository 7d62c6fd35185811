// A hold's land on a canvas, with a panel beside it. Both living and ended holds are shown so.
import { element, filled } from "../../core/dom.js";
import { Viewport } from "../../ui/viewport.js";
import { painter } from "./painter.js";

const TILES_IN_SIGHT = 58;
const LEAST_TILE_PIXELS = 7;

/** `options` go to the viewport. Gives it, and the elements over and beside it. */
export function showLand({ root, signal }, scene, options) {
  const { land, buildings, status } = scene.picture;
  const port = new Viewport({
    label: "The hold",
    first: 0,
    last: land.length - 1,
    closest: 40,
    signal,
    paint: (pen, time) => paint(pen, time),
    ...options,
  });
  const paint = painter(port, scene);
  const [field, overlay, side] = [
    element("div.land"),
    element("div.overlay"),
    element("div.stack.side"),
  ];
  field.append(port.canvas, filled("div.tools", port.zoomButtons()), overlay);
  root.append(field, side);
  const { x, y } = buildings.find(({ kind }) => kind === "castle");
  const pixels = Math.min(port.canvas.clientWidth, port.canvas.clientHeight);
  const near = Math.max(LEAST_TILE_PIXELS, pixels / TILES_IN_SIGHT);
  port.jumpTo({
    x,
    y,
    scale: status === "living" ? near : pixels / (2 * explored(land, x, y) + 4),
  });
  return { port, overlay, side };
}

/** How far from a tile the explored land reaches, along either axis. */
function explored(land, x, y) {
  const reach = (tiles, at) => {
    const [first, last] = [tiles.search(/[^?]/), tiles.search(/[^?]\?*$/)];
    return first < 0 ? 0 : Math.max(x - first, last - x, Math.abs(at - y));
  };
  return Math.max(...land.map(reach));
}
