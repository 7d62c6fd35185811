// A hold as its screen knows it: the picture, what the player is doing, and what has just happened.
import { postOnce } from "../../core/api.js";
import { number } from "../../core/words.js";
import { BLOOD, BONE, GOLD } from "../../ui/brush.js";
import { addToChronicle, keptChronicle } from "./chronicle.js";
import { applyChanges, thingsIn } from "./picture.js";
import { sighting, tiding } from "./words.js";

const MOST_FLOATERS = 60;

export function sceneOf({ id, picture, paused }) {
  return {
    hold: id,
    picture,
    paused,
    running: false,
    /** The command that a press on the land sends, and the site or target that it is aimed at. */
    tool: null,
    preview: null,
    reward: "",
    /** The id of the thing whose card is open. */
    chosen: null,
    chronicle: keptChronicle(id, picture.tick),
    /** Numbers that rise from where a blow landed or gold was paid. */
    floaters: [],
    /** The building that was last struck, and the tick. */
    struck: null,
  };
}

/** Its effects come by the hold's stream, so the world's views need not be read again. */
export function inHold({ hold }, type, fields) {
  return postOnce("/commands", { type, hold, ...fields });
}

export function takeFrame(scene, { type, picture, changes, events = [] }) {
  const before = scene.picture;
  scene.picture = type === "picture" ? picture : applyChanges(before, changes);
  if (type === "picture") return;
  const known = new Map(thingsIn(before).map((thing) => [thing.id, thing]));
  const float = (at, text, colour) =>
    at && scene.floaters.push({ x: at.x, y: at.y, text, colour, from: performance.now() });
  noteBlows(scene, known, float);
  const tell = (tick, words) => words && addToChronicle(scene, tick, words);
  for (const event of events) {
    tell(event.tick, tiding(event, scene.picture));
    notePayments(event, known, float);
  }
  for (const stronghold of scene.picture.strongholds.filter(({ id }) => !known.has(id)))
    tell(scene.picture.tick, sighting(stronghold, scene.picture));
  scene.floaters = scene.floaters.slice(-MOST_FLOATERS);
}

function noteBlows(scene, known, float) {
  const { buildings, adventurers, tick } = scene.picture;
  for (const thing of thingsIn(scene.picture)) {
    const loss = (known.get(thing.id)?.hp ?? 0) - thing.hp;
    if (loss <= 0) continue;
    const isBuilding = buildings.includes(thing);
    float(thing, `−${loss}`, isBuilding || adventurers.includes(thing) ? BLOOD : BONE);
    // A blow to the castle is not hidden by a later one to a lesser building.
    const outranks = thing.kind === "castle" || !isUnderAttack(scene, "castle");
    if (isBuilding && outranks) scene.struck = { ...thing, tick };
  }
}

function notePayments(event, known, float) {
  if (event.type === "level_gained")
    float(known.get(event.adventurer), `Level ${event.level}`, GOLD);
  for (const { sink, amount } of event.gold ?? []) {
    const [holder, id] = sink.split(":");
    const at =
      holder === "treasury" ? (event.building ?? event.adventurer ?? event.stronghold) : Number(id);
    float(known.get(at), `+${number(amount)} gold`, GOLD);
  }
}

const ALARM_TICKS = 25;

export function isUnderAttack({ struck, picture }, kind = struck?.kind) {
  return Boolean(struck) && struck.kind === kind && picture.tick - struck.tick < ALARM_TICKS;
}
