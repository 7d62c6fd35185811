// Incoming attacks, the player's marches, and units that stand away from home.

import { view } from "../../core/api.js";
import { atlasNaming } from "../../core/atlas.js";
import { threats } from "../../core/dangers.js";
import { h } from "../../core/dom.js";
import { game, now, RESOURCES } from "../../core/game.js";
import { countdown, moment, title } from "../../core/words.js";
import { order } from "../../ui/controls.js";
import { address, army, card, entry, goods, list, named, place } from "../../ui/parts.js";
import { present } from "../../ui/present.js";

export function showMarches(stage) {
  present(stage, {
    async load() {
      const players = [...game.marches, ...game.village.guests].map((each) => each.player_id);
      const [atlas, timed] = await Promise.all([atlasNaming(players), view("/timed-marches")]);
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
  const { garrisons, guests } = game.village;
  const stationed = [
    ...garrisons.map((each) =>
      garrison(each, ["At ", place(each)], "Bring home", "withdraw_units"),
    ),
    ...guests
      .filter((each) => each.village_id !== game.village.id)
      .map((each) =>
        garrison(
          each,
          ["Guests from ", named(atlas.player(each.player_id))],
          "Dismiss",
          "dismiss_guests",
        ),
      ),
  ];
  return h(
    "div.halves",
    h(
      "div.stack",
      h(
        "div",
        { class: attacks.length > 0 && "threatened" },
        card("Incoming attacks", list(attacks.map(foreign), "The horizon is quiet.")),
      ),
      card(
        "Your marches",
        list(own.map(ownMarch), "Nobody is on the road. Pick a target on the map."),
      ),
      timed.length > 0 && card("Waiting to leave", h("ul", timed.map(timedMarch))),
    ),
    h(
      "div.stack",
      card("At home", army(game.village.units)),
      card(
        "Garrisons and guests",
        list(stationed, "None of yours stand abroad, and you have no guests."),
      ),
      card(
        "Others in sight",
        list(others.map(foreign), "Settlers, and what your alliance sees, show here."),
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

function ownMarch(march) {
  const { id, mission, returning, units = {}, load = {} } = march;
  const isFresh = now() - march.departed_ms < game.rules.marches.recall_seconds * 1000;
  return entry(
    mission,
    [title(mission), returning ? ", returning from " : " to ", place(march)],
    [
      Object.keys(units).length > 0 && army(units),
      RESOURCES.some((r) => load[r]) && goods(load),
      progress(march),
    ],
    isFresh && !returning && order("Recall", "recall_march", { march: id }),
  );
}

function foreignMarch(march, atlas) {
  const { id, mission, returning, player_id, from_x, from_y } = march;
  const intercept = h(
    "a.button",
    { href: address("send", { mission: "intercept", march: id }) },
    "Intercept",
  );
  return entry(
    mission,
    [`${title(mission)} by `, named(atlas.player(player_id))],
    ["From ", place({ x: from_x, y: from_y }), " to ", place(march), progress(march)],
    mission === "found_village" && !returning && intercept,
  );
}

function timedMarch({ id, command, leaves_ms, arrives_ms }) {
  return entry(
    command.type,
    [`${title(command.type)} to `, place(command)],
    `Leaves in ${countdown(leaves_ms)}, and arrives on ${moment(arrives_ms)}`,
    order("Call off", "cancel_timed_march", { march: id }),
  );
}

function garrison({ id, units }, heading, label, type) {
  return entry("shield", heading, army(units), order(label, type, { garrison: id }));
}
