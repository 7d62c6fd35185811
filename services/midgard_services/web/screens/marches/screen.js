// Incoming attacks, the player's marches, and units that stand away from home, in all villages.
import { view } from "../../core/api.js";
import { atlasNaming } from "../../core/atlas.js";
import { preyOf, threats, threatsTo } from "../../core/dangers.js";
import { h } from "../../core/dom.js";
import { game, now, RESOURCES, villageOf } from "../../core/game.js";
import { amounts, countdown, moment, title, villageName } from "../../core/words.js";
import { order } from "../../ui/controls.js";
import {
  army,
  card,
  entry,
  goods,
  linkButton,
  list,
  place,
  playerLink,
  villageLink,
} from "../../ui/parts.js";
import { present } from "../../ui/present.js";

export function showMarches(stage) {
  present(stage, {
    async load() {
      const guests = game.villages.flatMap((village) => village.guests);
      const players = [...game.marches, ...guests].map((each) => each.player_id);
      const [atlas, timed] = await Promise.all([
        atlasNaming(players),
        view("/timed-marches", { limit: 1000 }),
      ]);
      return { atlas, timed: timed.marches };
    },
    draw,
  });
}

function draw({ atlas, timed }) {
  const attacks = threats();
  const own = game.marches.filter((march) => march.player_id === game.me.id);
  const others = game.marches.filter((march) => !own.includes(march) && !attacks.includes(march));
  const foreign = (march) => foreignMarch(march, atlas);
  const garrisons = game.villages.flatMap((village) => village.garrisons);
  const guests = game.villages
    .flatMap((village) => village.guests)
    .filter((each) => each.player_id !== game.me.id);
  const stationed = (each) => (guests.includes(each) ? guest(each, atlas) : garrison(each));
  return h(
    "div.halves",
    h(
      "div.stack",
      h(
        "div",
        { class: attacks.length > 0 && "threatened" },
        card("Incoming attacks", list(attacks, foreign, "The horizon is quiet.")),
      ),
      card("Your marches", list(own, ownMarch, "Nobody is on the road. Pick a target on the map.")),
      timed.length > 0 && card("Waiting to leave", list(timed, timedMarch)),
    ),
    h(
      "div.stack",
      card("At home", army(game.village.units)),
      card(
        "Garrisons and guests",
        list(
          [...garrisons, ...guests],
          stationed,
          "None of yours stand abroad, and you have no guests.",
        ),
      ),
      card(
        "Others in sight",
        list(others, foreign, "Settlers, and what your alliance sees, show here."),
      ),
    ),
  );
}

function progress({ departed_ms, arrives_ms }) {
  return h(
    "div.journey",
    h("progress", {
      value: now() - departed_ms,
      max: arrives_ms - departed_ms,
      "aria-hidden": "true",
    }),
    h("b", { title: moment(arrives_ms) }, countdown(arrives_ms)),
  );
}

function homeOf({ village_id }) {
  return game.villages.length > 1 && h("small", `home: ${villageName(villageOf(village_id))}`);
}

function ownMarch(march) {
  const { id, mission, returning, building, units = {}, load = {} } = march;
  const isFresh = now() - march.departed_ms < game.rules.marches.recall_seconds * 1000;
  return entry(
    mission,
    [
      h("span", title(mission), returning ? ", returning from " : " to ", place(march)),
      homeOf(march),
    ],
    [
      Object.keys(units).length > 0 && army(units),
      RESOURCES.some((r) => load[r]) && goods(load),
      building && !returning && `Aimed at: ${title(building)}`,
      progress(march),
    ],
    isFresh && !returning && !march.offer && order("Recall", "recall_march", { march: id }),
  );
}

function aimOf(march) {
  const village = game.villages.find((each) => threatsTo(each).includes(march));
  if (!village) return [" to ", place(march)];
  const what = preyOf(march, village);
  if (what === "village") return [" on ", villageLink(village)];
  return [` on the ${what} of `, villageLink(village), " at ", place(march)];
}

function foreignMarch(march, atlas) {
  const { id, mission, returning, player_id, from_x, from_y } = march;
  return entry(
    mission,
    [`${title(mission)} by `, playerLink({ id: player_id, name: atlas.player(player_id) })],
    ["From ", place({ x: from_x, y: from_y }), aimOf(march), progress(march)],
    mission === "found_village" &&
      !returning &&
      linkButton("Intercept", "send", { mission: "intercept", march: id }),
  );
}

function timedMarch(march) {
  const { id, command, leaves_ms, arrives_ms, missing } = march;
  const mission = command.type === "send_resources" ? "trade" : command.type;
  const outcome = command.allow_fewer
    ? "It will leave without them."
    : "It cannot leave without them.";
  return entry(
    mission,
    [h("span", `${title(mission)} to `, place(command)), homeOf(march)],
    [
      h("div", command.units ? army(command.units) : goods(command.resources)),
      `Leaves in ${countdown(leaves_ms)}, and arrives on ${moment(arrives_ms)}`,
      missing && h("div.bad", `${amounts(missing)} will not be at home. ${outcome}`),
    ],
    order("Call off", "cancel_timed_march", { march: id }),
  );
}

function garrison(each) {
  const heading = [h("span", "At ", place(each)), homeOf(each)];
  return entry(
    "shield",
    heading,
    army(each.units),
    order("Bring home", "withdraw_units", { garrison: each.id }),
  );
}

function guest(each, atlas) {
  const owner = playerLink({ id: each.player_id, name: atlas.player(each.player_id) });
  const question = () => ({
    heading: `Send ${amounts(each.units)} home?`,
    content: "They stop defending you, and you stop feeding them.",
    agree: "Dismiss",
  });
  return entry(
    "shield",
    ["Guests from ", owner, " at ", place(each)],
    army(each.units),
    order("Dismiss", "dismiss_guests", { garrison: each.id }, { question }),
  );
}
