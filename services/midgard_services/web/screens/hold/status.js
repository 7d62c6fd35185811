// What lies over the land: the aim, the treasury, the warnings, and what the tool in hand would do.
import { each, h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { counted, number, plain, title } from "../../core/words.js";
import { button } from "../../ui/controls.js";
import { chip } from "../../ui/parts.js";
import { isUnderAttack } from "./scene.js";
import { AIMS, priceOf } from "./tools.js";
import { waveWarning } from "./waves.js";
import { clock, effectAt } from "./words.js";

const WARNING_SECONDS = 20;
const FRESH_SECONDS = 8;
const FRESH_LINES = 2;

/** `controls` has the functions `setPaused`, `confirm`, `take` and `find`. */
export function status(scene, controls) {
  if (scene.picture.status !== "living") return null;
  return [
    treasury(scene, controls),
    alarm(scene, controls),
    h("div.tidings", { role: "log" }, scene.tool ? null : fresh(scene)),
    scene.tool && hint(scene, controls),
  ];
}

function incomeOf({ buildings }) {
  const rules = game.rules.holds;
  const paid = buildings.reduce(
    (sum, { kind, level }) => sum + (rules.buildings[kind]?.pays?.[level - 1] ?? 0),
    0,
  );
  return Math.round((paid * 60 * rules.ticks_per_second) / rules.town.pay_ticks);
}

function treasury({ picture, paused }, { setPaused }) {
  const { gold, strongholds_left, next_wave_tick, tick, buildings } = picture;
  const castle = buildings.find(({ kind }) => kind === "castle");
  return h(
    "div.treasury",
    chip("gold", [`${number(gold)} gold`, h("small", `+${incomeOf(picture)}/min`)]),
    chip("stronghold", `Raze ${counted(strongholds_left, "stronghold")}`),
    chip("castle", `Castle ${Math.ceil((100 * castle.hp) / castle.max_hp)}%`),
    chip("horn", `Wave in ${clock(next_wave_tick - tick)}`),
    button(paused ? "Resume" : "Pause", () => setPaused(!paused), { class: paused && "primary" }),
  );
}

function stillness({ paused, running }) {
  if (!game.online) return "Reconnecting…";
  if (game.world.paused || game.me.vacation?.away) return "The hold stands still with your world.";
  if (paused) return "Paused. You can still build and post bounties.";
  return !running && game.world.clock === "manual" && "Only an operator moves this world's clock.";
}

function alarm(scene, { find }) {
  const { picture, struck } = scene;
  const isWaveNear =
    picture.next_wave_tick - picture.tick <= WARNING_SECONDS * game.rules.holds.ticks_per_second;
  if (isUnderAttack(scene)) {
    return h(
      "p.warning",
      { role: "alert" },
      `The ${plain(struck.kind)} is under attack!`,
      button("Show", () => find(struck)),
    );
  }
  if (isWaveNear) return h("p.warning", { role: "alert" }, waveWarning(picture));
  return stillness(scene) && h("p.hint.still", stillness(scene));
}

function fresh({ chronicle, picture }) {
  const since = picture.tick - FRESH_SECONDS * game.rules.holds.ticks_per_second;
  const lines = chronicle.slice(0, FRESH_LINES).filter(({ tick }) => tick > since);
  return each(lines.reverse(), ({ words }) => h("p", words));
}

function hint(scene, { confirm, take }) {
  const { tool, preview } = scene;
  const isBounty = tool.type === "post_bounty";
  const about = isBounty ? AIMS[tool.kind] : `${title(tool.kind)}: ${effectAt(tool.kind, 1)}`;
  const deed = `${isBounty ? "Post it" : "Build here"} for ${number(priceOf(scene, tool))} gold`;
  return h(
    "div.hint.tool",
    { role: "status", "data-valid": preview && String(preview.valid) },
    h("p", preview?.words || about),
    h(
      "div.actions",
      preview?.isTapped && preview.valid && button(deed, confirm, { class: "primary" }),
      button(tool.kind === "road" ? "Done" : "Cancel", () => take(null)),
    ),
  );
}
