// What a press or a drag on the land does: choose a thing, place a building, or post a bounty.
import { onProblem, postOnce, view } from "../../core/api.js";
import { game } from "../../core/game.js";
import { coalesced, pause } from "../../core/pace.js";
import { inWords } from "../../core/refusals.js";
import { complain, refuse } from "../../ui/controls.js";
import { toast } from "../../ui/toast.js";
import { thingAt, thingsIn } from "./picture.js";
import { inHold } from "./scene.js";

// The server takes 20 commands a second in a hold.
const ROADS_AT_ONCE = 20;
const MOST_ROADS_WAITING = 400;
const WATER = "~";

export const AIMS = {
  explore: "Pick a place to explore.",
  kill: "Pick an enemy or a stronghold.",
  defend: "Pick a building to defend.",
};

export function rewardOf({ reward }, kind) {
  return reward === "" ? game.rules.holds.bounties[kind].reward : Number(reward);
}

export function priceOf(scene, { type, kind }) {
  return type === "post_bounty" ? rewardOf(scene, kind) : game.rules.holds.buildings[kind].gold;
}

/** The tool aimed at a tile: whether it is `valid` there, and if not, the `words` that say why. */
export async function aim(scene, tile) {
  const { tool, hold, picture } = scene;
  const site = { kind: tool.kind, ...tile };
  if (tool.type === "place_building") {
    const check = await view(`/holds/${hold}/placement`, site).catch(
      onProblem(({ code }) => ({ valid: false, code })),
    );
    return { ...site, valid: check.valid, words: check.code && inWords(check) };
  }
  const buildings = picture.buildings.filter(({ kind }) => kind !== "road");
  const targets = { kill: [...picture.enemies, ...picture.strongholds], defend: buildings }[
    tool.kind
  ];
  const target = targets && thingAt(targets, tile);
  if (targets && !target) return { ...site, valid: false, words: AIMS[tool.kind] };
  if (target) Object.assign(site, { x: target.x, y: target.y, target: target.id });
  const problem = bountyProblem(scene, site);
  return { ...site, valid: !problem, words: problem && inWords(problem) };
}

/** The refusal that a bounty would get. The server has a dry run only for buildings. */
function bountyProblem(scene, { kind, x, y }) {
  const { land, gold } = scene.picture;
  const [tile, reward] = [land[y]?.[x], rewardOf(scene, kind)];
  if (!tile) return { code: "off_the_land" };
  if (kind === "explore" && tile === WATER) return { code: "on_water" };
  if (reward <= gold) return null;
  return { code: "not_enough_gold", facts: { needed: { gold: reward }, present: { gold } } };
}

/** Buys what the tool is aimed at. */
export async function buy(scene, { kind, x, y, target, valid, words }) {
  const { tool } = scene;
  if (!valid) refuse(words);
  const reward = tool.type === "post_bounty" ? rewardOf(scene, kind) : undefined;
  if (reward !== undefined && !(Number.isInteger(reward) && reward > 0))
    refuse("A reward is a whole amount of 1 gold or more.");
  await inHold(scene, tool.type, { kind, reward, ...(target ? { target } : { x, y }) });
  // The player may have taken up another tool meanwhile.
  if (scene.tool === tool) Object.assign(scene, { tool: null, preview: null });
}

export function choose(scene, tile) {
  const things = thingsIn(scene.picture).filter(({ kind, inside }) => kind !== "road" && !inside);
  scene.chosen = thingAt(things, tile)?.id;
}

/** A function that lays a road on a tile. However fast the tiles come, each is sent, in order. */
export function roadLayer({ hold }) {
  const waiting = new Map();
  const sendAll = coalesced(async () => {
    while (waiting.size) await sendSome().catch(giveUp);
  });

  async function sendSome() {
    const batch = [...waiting].slice(0, ROADS_AT_ONCE);
    const outcomes = await postOnce(
      "/commands",
      batch.map(([, tile]) => ({ type: "place_building", hold, kind: "road", ...tile })),
    );
    for (const [key] of batch) waiting.delete(key);
    // A drag may cross a road or a house on its way, and that is no mistake.
    if (outcomes.every(({ code }) => code && code !== "occupied"))
      toast(inWords(outcomes[0]), "alarm");
  }

  async function giveUp(error) {
    if (error.status === 429) return pause(1000 * (error.retryAfterS ?? 1));
    waiting.clear();
    complain(error);
  }

  return ({ x, y }) => {
    if (waiting.size < MOST_ROADS_WAITING) waiting.set(`${x} ${y}`, { x, y });
    sendAll();
  };
}
