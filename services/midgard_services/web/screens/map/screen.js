// The map.

import { view } from "../../core/api.js";
import { atlasNaming, currentAtlas, pastAtlas } from "../../core/atlas.js";
import { element, filled, h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { iconButton } from "../../ui/controls.js";
import { present } from "../../ui/present.js";
import { Viewport } from "../../ui/viewport.js";
import { paintMap } from "./painter.js";
import { cellPanel, key, welcome } from "./panel.js";
import { timeline } from "./timeline.js";

const NEAR = 44;
// On a phone the panel covers the lower half, so what it tells of is kept this many pixels higher.
const LIFT = 130;
const phone = matchMedia("(width < 900px)");
const RIPPLES_WITHIN_MS = 8000;

export function showMap({ root, query, signal }) {
  const scene = { atlas: null, chosen: cellIn(query), pastMs: null, ripples: [] };
  const { radius } = game.rules.map;
  const port = new Viewport({
    label: "The map",
    first: -radius,
    last: radius,
    closest: 130,
    signal,
    paint: (pen, time) => paintMap(pen, port, scene, time),
    onPick: ({ x, y }) => {
      if (phone.matches && y > port.y) port.glideTo({ y: y + LIFT / port.scale });
      change({ chosen: { x, y: -y } });
    },
  });
  const overlay = element("div.overlay");
  const goHome = () => port.glideTo(closeTo(game.village));
  const tools = filled(
    "div.tools",
    port.zoomButtons(),
    iconButton("compass", "The whole world", () => port.glideTo({ x: 0, y: 0, scale: 0 })),
    game.village && iconButton("hall", "My village", goHome),
  );
  root.append(port.canvas, tools, overlay);
  const start = scene.chosen ?? game.village;
  port.jumpTo(start ? closeTo(start) : { scale: 0 });
  if (!start) port.glideTo(overview(root.clientWidth / radius / 1.9));

  let sought = Number(query.player);
  const drawTimeline = timeline(scene, (pastMs) => change({ pastMs }), signal);
  const { reload, redraw } = present({ root: overlay, signal }, { load, draw });

  function change(changes) {
    Object.assign(scene, changes);
    redraw();
    return reload();
  }

  async function load() {
    const { pastMs } = scene;
    const atlas = await (pastMs === null ? atlasNaming([game.me?.id]) : pastAtlas(pastMs));
    if (scene.atlas && atlas !== scene.atlas) {
      scene.ripples = pastMs === null ? ripples(scene.atlas, atlas) : [];
    }
    scene.atlas = atlas;
    if (sought) await seek();
    if (!scene.chosen) return { atlas };
    const { cells } = await view("/map", {
      ...scene.chosen,
      radius: 0,
      at_ms: pastMs ?? undefined,
    });
    return { atlas, cell: cells[0] };
  }

  async function seek() {
    const village = (await currentAtlas()).villages.find(({ player }) => player === sought);
    sought = null;
    if (!village) return;
    scene.chosen = { x: village.x, y: village.y };
    port.jumpTo(closeTo(village));
  }

  function draw({ atlas, cell }) {
    const idle = !game.me && welcome(atlas);
    return [
      cell && scene.chosen ? cellPanel(cell, () => change({ chosen: null })) : idle,
      h("ul.key", { "aria-label": "Alliances" }, key(atlas)),
      h("div.timeline", drawTimeline()),
    ];
  }
}

function cellIn(query) {
  const [x, y] = [query.x, query.y].map((text) => Number.parseInt(text, 10));
  return Math.max(Math.abs(x), Math.abs(y)) <= game.rules.map.radius ? { x, y } : null;
}

function overview(scale) {
  return { y: phone.matches ? LIFT / scale : 0, scale };
}

function closeTo({ x, y }) {
  return { x, y: -y + (phone.matches ? LIFT / NEAR : 0), scale: NEAR };
}

/** One for each village that has grown, spread over the wait for the next atlas. */
function ripples(before, after) {
  const was = new Map(before.villages.map(({ id, population }) => [id, population]));
  return after.villages
    .filter(({ id, population }) => population !== was.get(id))
    .map(({ x, y }) => ({ x, y, from: performance.now() + Math.random() * RIPPLES_WITHIN_MS }));
}
