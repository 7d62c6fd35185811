// The map.
import { view } from "../../core/api.js";
import { atlasNaming, pastAtlas } from "../../core/atlas.js";
import { element, fill, filled, h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { coordinates } from "../../core/words.js";
import { form, iconButton, refuse } from "../../ui/controls.js";
import { cellIn } from "../../ui/fields.js";
import { icon } from "../../ui/icons.js";
import { address } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { Viewport } from "../../ui/viewport.js";
import { palette } from "./colours.js";
import { key } from "./key.js";
import { paintMap } from "./painter.js";
import { cellPanel, welcome } from "./panel.js";
import { timeline } from "./timeline.js";

const NEAR = 44;
// On a phone the panel covers the lower half, so what it tells of is kept this many pixels higher.
const LIFT = 130;
const phone = matchMedia("(width < 900px)");
const RIPPLES_WITHIN_MS = 8000;

export function showMap({ root, query, signal }) {
  // `atlas` and `cell` are only ever those of `pastMs` and `chosen`, or else null.
  const scene = {
    atlas: null,
    chosen: cellIn(query),
    cell: null,
    pastMs: null,
    ripples: [],
    colours: game.me?.alliance_id ? "treaties" : "alliances",
    oasisType: "",
  };
  const { radius } = game.rules.map;
  const [overlay, pointer] = [element("div.overlay"), element("p.pointer")];
  const port = new Viewport({
    label: "The map",
    first: -radius,
    last: radius,
    closest: 130,
    signal,
    paint: (pen, time) => paintMap(pen, port, scene, time),
    onAim: ({ x, y }) => fill(pointer, coordinates({ x, y: 0 - y })),
    onPick: ({ x, y }) => {
      if (phone.matches && y > port.y) port.glideTo({ y: y + LIFT / port.scale });
      choose({ x, y: 0 - y });
    },
  });
  const tools = filled(
    "div.tools",
    port.zoomButtons(),
    iconButton("compass", "The whole world", () => port.glideTo({ x: 0, y: 0, scale: 0 })),
    game.village && iconButton("hall", "My village", () => port.glideTo(closeTo(game.village))),
  );
  root.append(port.canvas, tools, pointer, overlay);

  const start = scene.chosen ?? game.village;
  port.jumpTo(start ? closeTo(start) : { scale: 0 });
  if (!start) port.glideTo(overview(root.clientWidth / radius / 1.9));

  let sought = Number(query.player);
  const isKeyOpen = !phone.matches;
  const drawTimeline = timeline(scene, (pastMs) => change({ pastMs, cell: null }), signal);
  const { reload, redraw } = present({ root: overlay, signal }, { load, draw });

  function change(changes) {
    Object.assign(scene, changes);
    redraw();
    return reload();
  }

  function choose(chosen) {
    history.replaceState(null, "", address("map", chosen ?? {}));
    change({ chosen, cell: null });
  }

  function goTo(cell) {
    port.jumpTo(closeTo(cell));
    choose({ x: cell.x, y: cell.y });
  }

  async function load() {
    await loadAtlas();
    const village = sought && scene.atlas.villages.find(({ player }) => player === sought);
    sought = null;
    if (village) goTo(village);
    const { chosen, pastMs } = scene;
    const cell = chosen && (await readCell(chosen, pastMs));
    if (chosen === scene.chosen && pastMs === scene.pastMs) scene.cell = cell;
    return scene;
  }

  async function loadAtlas() {
    const { pastMs, colours } = scene;
    const alliance = colours === "treaties" && game.me?.alliance_id;
    const [atlas, own] = await Promise.all([
      pastMs === null ? atlasNaming([game.me?.id]) : pastAtlas(pastMs),
      alliance && view(`/alliances/${alliance}`),
    ]).catch((error) => {
      // The last atlas would be shown under another date.
      if (scene.atlasMs !== pastMs) scene.atlas = null;
      throw error;
    });
    if (scene.atlas && atlas !== scene.atlas) {
      scene.ripples = pastMs === null && scene.atlasMs === null ? ripples(scene.atlas, atlas) : [];
    }
    const treaties = colours === "treaties" ? (own?.treaties ?? []) : null;
    Object.assign(scene, { atlas, atlasMs: pastMs, colourOf: palette(atlas, treaties) });
  }

  function draw() {
    const { atlas, cell, chosen, pastMs } = scene;
    const idle = !game.me && !chosen && atlas && welcome(atlas);
    return [
      finder(goTo),
      cell ? cellPanel(cell, pastMs, () => choose(null)) : idle,
      key(scene, change, isKeyOpen),
      h("div.timeline", drawTimeline()),
    ];
  }
}

/** A cell as the map has it and, in the present, as a target. */
async function readCell(at, pastMs) {
  const [{ cells }, target] = await Promise.all([
    view("/map", { ...at, radius: 0, at_ms: pastMs ?? undefined }),
    pastMs === null && view("/target", { ...at, village: game.village?.id }),
  ]);
  return { ...cells[0], target };
}

function finder(goTo) {
  const submit = ({ q }) => {
    const [, x, y] = q.replaceAll("−", "-").match(/^\W*?(-?\d+)[\s,|/;]+(-?\d+)\W*$/) ?? [];
    if (x === undefined) location.hash = address("search", { q: q.trim() });
    else goTo(cellIn({ x, y }) ?? refuse(`The map ends at ±${game.rules.map.radius}.`));
  };
  const label = "A name, or x, y";
  return form(
    { class: "finder", role: "search", submit },
    h("input", {
      name: "q",
      required: true,
      maxlength: 100,
      placeholder: label,
      "aria-label": label,
      autocomplete: "off",
    }),
    h("button.round", { type: "submit", "aria-label": "Find" }, icon("search")),
  );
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
