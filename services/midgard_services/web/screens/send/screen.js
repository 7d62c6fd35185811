// Sending units on any mission. The address may give any field its first value.
import { knownAtlas } from "../../core/atlas.js";
import { h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { protectionQuestion } from "../../core/protection.js";
import { coordinates, isolated, title } from "../../core/words.js";
import {
  act,
  checkbox,
  countsIn,
  form,
  labelled,
  refuse,
  select,
  submitButton,
  valuesOf,
} from "../../ui/controls.js";
import {
  arrivalFields,
  arrivalIn,
  cellIn,
  kindsAtHome,
  targetFields,
  unitFields,
} from "../../ui/fields.js";
import { card, empty, linkButton, note, warning } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { battleMissions } from "../simulator/forecast.js";
import { doubtAbout, journey, odds, prospects } from "./prospects.js";

const MISSIONS = {
  raid: "Strike and run, with smaller losses and less loot.",
  attack: "Fight to the end, and carry off all that the survivors can.",
  siege: "Attack with catapults, to batter down a building.",
  conquer: "Attack with chieftains, who lower a village's loyalty until it is yours.",
  scout: "Send ravens, unseen, to learn what a village holds.",
  reinforce: "Stand guard in your own or an ally's village or oasis.",
  claim_oasis: "Beat an oasis's guard, and add its bonus to your village.",
  found_village: "Send settlers to an empty cell. Everyone sees them go.",
  intercept: "Meet another player's settlers on their way.",
};

function missions() {
  return Object.keys(MISSIONS).filter((mission) => mission !== "conquer" || game.rules.conquest);
}

export function showSend(stage) {
  const { query } = stage;
  const first = { ...query, mission: missions().includes(query.mission) ? query.mission : "raid" };
  // The form has only the units that are at home, whatever the address says.
  const isShown = ([name]) => !name.startsWith("own.") || game.village.units[name.slice(4)];
  let values = Object.fromEntries(Object.entries(first).filter(isShown));
  const oninput = ({ currentTarget }) => {
    values = valuesOf(currentTarget);
    redraw();
    // A new mission brings other fields.
    values = valuesOf(currentTarget);
    reload();
  };
  const { reload, redraw } = present(stage, {
    load: () => prospects(values),
    draw: (seen) =>
      form(
        { class: "split", oninput, submit: (sent) => send(sent, stage.signal) },
        orders(values.mission, first),
        h(
          "div.stack.prospects",
          { "aria-busy": seen.values !== values && "true" },
          journey(seen),
          battleMissions().includes(values.mission) && odds(seen, first),
        ),
      ),
  });
}

async function send(values, signal) {
  const { mission, march, building } = values;
  const units = countsIn(values, "own.");
  if (!Object.keys(units).length) refuse("Choose the units to send.");
  const aim =
    mission === "intercept"
      ? { march: Number(march) }
      : {
          ...cellIn(values),
          building,
          arrive_at_ms: arrivalIn(values),
          allow_fewer: Boolean(values.allow_fewer),
        };
  const question = battleMissions().includes(mission) && questionAbout(await prospects(values));
  const receipt = await act(mission, { village: game.village.id, units, ...aim }, question);
  // The player may have gone to another screen while the answer was on its way.
  if (receipt && !signal.aborted) location.hash = "marches";
}

/** On a phone the forecast is out of sight, so the question repeats its bad news. */
function questionAbout(seen) {
  const { target, values } = seen;
  const isHostile =
    target?.player_id || (target?.kind === "yggdrasil" && game.rules.yggdrasil.hold_hours);
  const question = isHostile && protectionQuestion(values.mission);
  const doubt = doubtAbout(seen);
  if (!doubt) return question;
  const rest = question || { heading: "March all the same?", agree: "March" };
  return { ...rest, content: [warning(doubt), rest.content] };
}

function orders(mission, first) {
  const kinds = kindsAtHome();
  const isTimed = mission !== "intercept" && game.rules.marches.timed_per_village > 0;
  const buildings = [["", "Choose…"], ...Object.keys(game.rules.buildings)];
  return card(
    "Orders",
    h(
      "div.inline.aim",
      labelled("Mission", select("mission", missions(), first.mission)),
      mission === "siege" &&
        labelled("Aim at", select("building", buildings, first.building, { required: true })),
      h("div.inline", mission === "intercept" ? party(first) : targetFields(first)),
    ),
    note(MISSIONS[mission]),
    kinds.length
      ? unitFields("own.", kinds, { available: game.village.units, first })
      : empty("helm", "No units are at home.", linkButton("Train some", "training")),
    isTimed &&
      h(
        "details",
        h("summary", "Arrive at a set time"),
        h(
          "div.stack",
          h("div.inline", arrivalFields(false)),
          checkbox("Leave even if some of these units are gone by then", "allow_fewer"),
        ),
      ),
    submitButton(`Send: ${title(mission)}`, { disabled: !kinds.length }),
  );
}

function party(first) {
  const options = game.marches
    .filter((m) => m.mission === "found_village" && !m.returning && m.player_id !== game.me.id)
    .map((m) => [
      m.id,
      `${isolated(knownAtlas().player(m.player_id))}, bound for ${coordinates(m)}`,
    ]);
  const prompt = ["", options.length ? "Choose…" : "None are on their way"];
  return labelled(
    "Settlers",
    select("march", [prompt, ...options], Number(first.march), { required: true }),
  );
}
