// A living hold. It runs while this screen is open and in sight, unless it is paused.
import { link, onProblem, request, view, worldPath } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { coalesced, every } from "../../core/pace.js";
import { follow } from "../../core/socket.js";
import { attempt, button } from "../../ui/controls.js";
import { card, list } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { chosenCard } from "./cards.js";
import { showLand } from "./land.js";
import { roster } from "./roster.js";
import { inHold, sceneOf, takeFrame } from "./scene.js";
import { bountyCard, buildCard, counsel } from "./shop.js";
import { status } from "./status.js";
import { aim, buy, choose, roadLayer } from "./tools.js";
import { clock } from "./words.js";

const CHOICES_MS = 2000;
const PREVIEW_REST_MS = 60;

const PANELS = {
  Build: buildCard,
  Bounties: bountyCard,
  Band: (scene, { find }, choices) => card("Adventurers", roster(scene.picture, choices, find)),
  Chronicle: ({ chronicle }) =>
    card(
      "Chronicle",
      list(
        chronicle,
        ({ tick, words }) => h("li", h("small", `${clock(tick)} `), words),
        "Nothing has happened while this browser was watching.",
      ),
    ),
};

let leaving = Promise.resolve();

/** The hold's view, once the pause that was sent on leaving it has arrived. */
export async function readHold(id) {
  await leaving;
  return view(`/holds/${id}`);
}

export function showLiveHold(stage, hold) {
  const { signal } = stage;
  const scene = sceneOf(hold);
  const layRoad = roadLayer(scene);
  const controls = { take, find, confirm, setPaused };
  let panel = "Build";
  const hover = coalesced(() => showAim(port.cursor, false), PREVIEW_REST_MS);
  const { port, overlay, side } = showLand(stage, scene, {
    onAim: (_tile, isTouch) => isTouch || hover(),
    onPick: (tile, isTouch) => attempt(port.canvas, () => pick(tile, isTouch).finally(update)),
    isDrawing: () => scene.tool?.kind === "road",
    onDraw: layRoad,
  });
  const { reload, redraw } = present(
    { root: side, signal },
    { load: () => view(`/holds/${scene.hold}/choices`), draw },
  );

  function draw({ choices }) {
    const open = (name) => () => {
      panel = name;
      scene.chosen = null;
      reload();
      redraw();
    };
    const names = Object.keys(PANELS);
    return [
      h(
        "div.switch",
        names.map((name) => button(name, open(name), { "aria-pressed": String(name === panel) })),
      ),
      chosenCard(scene, controls),
      h("div", { key: panel }, PANELS[panel](scene, controls, choices)),
      counsel(scene),
    ];
  }

  function update() {
    fill(overlay, status(scene, controls));
    redraw();
  }

  async function showAim(tile, isTapped) {
    const { tool } = scene;
    const preview = tool && tile && (await aim(scene, tile));
    if (scene.tool === tool) scene.preview = preview && { ...preview, isTapped };
    update();
  }

  /** A finger has not hovered first, so its tap only previews, and a button confirms. */
  async function pick(tile, isTouch) {
    if (!scene.tool) {
      choose(scene, tile);
      side.scrollTop = 0;
    } else if (scene.tool.kind === "road") layRoad(tile);
    else if (isTouch) {
      // The question about it lies over the foot of the land.
      if (port.toPixels(tile.x, tile.y)[1] > port.height * 0.6) port.glideTo({ y: tile.y });
      await showAim(tile, true);
    } else await buy(scene, await aim(scene, tile));
  }

  function confirm() {
    return buy(scene, scene.preview).finally(update);
  }

  function take(tool) {
    Object.assign(scene, { tool, preview: null });
    if (tool) port.canvas.focus();
    update();
  }

  function find({ id, x, y }) {
    scene.chosen = id;
    if (id) port.glideTo({ x, y });
    side.scrollTop = 0;
    update();
  }

  async function setPaused(paused) {
    await inHold(scene, paused ? "pause_hold" : "resume_hold");
    scene.paused = paused;
    update();
  }

  function onFrame(frame) {
    takeFrame(scene, frame);
    // Another tab may have paused or resumed it.
    if (frame.running !== scene.running) learnPause();
    scene.running = frame.running;
    fill(overlay, status(scene, controls));
    if (frame.events?.length) redraw();
  }

  const learnPause = coalesced(async () => {
    scene.paused = (await readHold(scene.hold).catch(onProblem(() => scene))).paused;
    update();
  });

  function leave() {
    const mayPlay = link.token && !game.world.paused && !game.me?.vacation?.away;
    if (scene.paused || scene.picture.status !== "living" || !mayPlay) return;
    scene.paused = true;
    const body = { type: "pause_hold", hold: scene.hold };
    // Should this be lost, the hold still stops by itself within a minute.
    leaving = request("POST", worldPath("/commands"), { body, keepalive: true }).catch(
      onProblem(() => null),
    );
  }

  follow(`/holds/${scene.hold}/stream`, { signal, onFrame, onBreak: update });
  every(CHOICES_MS, () => (panel === "Band" ? reload() : update()), signal);
  addEventListener("keydown", ({ key }) => key === "Escape" && take(null), { signal });
  document.addEventListener("visibilitychange", () => document.hidden && leave(), { signal });
  signal.addEventListener("abort", () => signal.reason === "ended" || leave());
  update();
}
