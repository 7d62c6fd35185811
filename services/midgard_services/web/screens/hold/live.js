// A living hold. It runs while this screen is open.

import { view } from "../../core/api.js";
import { element, fill, filled, h } from "../../core/dom.js";
import { command, game } from "../../core/game.js";
import { coalesced, every } from "../../core/pace.js";
import { follow } from "../../core/socket.js";
import { counted, number, title } from "../../core/words.js";
import { attempt } from "../../ui/controls.js";
import { card, chip } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { toast } from "../../ui/toast.js";
import { Viewport } from "../../ui/viewport.js";
import { BOUNTIES, bountyCard, buildCard, buildingCard } from "./orders.js";
import { painter } from "./painter.js";
import { applyChanges, thingAt } from "./picture.js";
import { roster } from "./roster.js";

const CHOICES_MS = 2000;
const PREVIEW_REST_MS = 60;
const TILES_IN_SIGHT = 58;
const MILESTONES = {
  adventurer_died: ({ kind, level }) => `A ${kind} of level ${level} has fallen.`,
  building_fell: ({ kind }) => `${title(kind)} has been destroyed.`,
  stronghold_razed: () => "A stronghold is razed. Its tribute goes to your village.",
};

export function showLiveHold({ root, signal }, { id: hold, picture }) {
  const scene = { hold, picture, running: false, tool: null, preview: null, chosen: null };
  const checkPlace = coalesced(() => preview(scene, port.cursor).then(drawStatus), PREVIEW_REST_MS);
  const port = new Viewport({
    label: "The hold",
    first: 0,
    last: picture.land.length - 1,
    closest: 40,
    signal,
    paint: (pen, time) => paint(pen, time),
    onAim: checkPlace,
    onPick: (tile) => attempt(port.canvas, () => use(scene, tile).then(update)),
  });
  const paint = painter(port, scene);
  const [status, side] = [element("div.overlay"), element("div.stack.side")];
  const land = element("div.land");
  land.append(port.canvas, filled("div.tools", port.zoomButtons()), status);
  root.append(land, side);
  const { x, y } = picture.buildings.find(({ kind }) => kind === "castle") ?? port;
  port.jumpTo({
    x,
    y,
    scale: Math.min(port.canvas.clientWidth, port.canvas.clientHeight) / TILES_IN_SIGHT,
  });

  const { reload, redraw } = present(
    { root: side, signal },
    {
      load: () => view(`/holds/${hold}/choices`),
      draw: ({ choices }) => [
        buildingCard(scene),
        buildCard(scene, take),
        bountyCard(scene, take),
        card("Adventurers", roster(scene.picture, choices, find)),
      ],
    },
  );

  function drawStatus() {
    fill(status, standing(scene));
  }

  function update() {
    redraw();
    checkPlace();
  }

  function take(tool) {
    scene.tool = tool;
    if (tool) port.canvas.focus();
    update();
  }

  function find({ id, x, y }) {
    scene.chosen = id;
    port.glideTo({ x, y });
  }

  function onFrame(frame) {
    if (frame.type === "picture") scene.picture = frame.picture;
    if (frame.type === "changes") scene.picture = applyChanges(scene.picture, frame.changes);
    scene.running = frame.running;
    for (const event of frame.events ?? []) {
      if (event.type in MILESTONES) toast(MILESTONES[event.type](event));
    }
    drawStatus();
  }

  follow(`/holds/${hold}/stream`, { signal, onFrame, onBreak: () => onFrame({ running: false }) });
  every(CHOICES_MS, reload, signal);
  addEventListener("keydown", ({ key }) => key === "Escape" && take(null), { signal });
  drawStatus();
}

async function preview(scene, tile) {
  const { tool, hold } = scene;
  const site = tool?.type === "place_building" && tile && { kind: tool.kind, ...tile };
  // With no answer there is no preview, and the command still gets its own.
  const check = site && (await view(`/holds/${hold}/placement`, site).catch(() => null));
  scene.preview = check && scene.tool === tool ? { ...site, ...check } : null;
}

/** Uses the tool on a tile. With none, it chooses what stands there. */
async function use(scene, tile) {
  const { tool, hold, picture, reward } = scene;
  const buildings = picture.buildings.filter(({ kind }) => kind !== "road");
  if (!tool) {
    scene.chosen = thingAt([...picture.adventurers, ...buildings], tile)?.id;
    return;
  }
  const { type, kind } = tool;
  const targets = { kill: [...picture.enemies, ...picture.strongholds], defend: buildings }[kind];
  const aim = targets ? { target: thingAt(targets, tile)?.id } : tile;
  if (targets && !aim.target) {
    toast(BOUNTIES[kind], "alarm");
    return;
  }
  await command(type, { hold, kind, ...aim, ...(type === "post_bounty" && { reward }) });
  // A road is laid tile after tile. And the player may have taken up another tool meanwhile.
  if (kind !== "road" && scene.tool === tool) scene.tool = null;
}

function standing({ picture, running, tool, preview: site }) {
  const { gold, strongholds_left } = picture;
  const hint = tool && hintFor(tool, site);
  return [
    h(
      "div.treasury",
      chip("gold", `${number(gold)} gold`),
      chip("stronghold", `${counted(strongholds_left, "stronghold")} left`),
      !running && chip("pause", game.online ? "Standing still" : "Reconnecting…"),
    ),
    hint && h("p.hint", { role: "status", "data-valid": site && String(site.valid) }, hint),
  ];
}

function hintFor({ kind }, site) {
  if (site) return site.detail ?? `${title(kind)}: it can stand here.`;
  return BOUNTIES[kind] ?? `${title(kind)}: pick a place for it.`;
}
