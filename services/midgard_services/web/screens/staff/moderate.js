// One player, as staff deal with them.
import { view } from "../../core/api.js";
import { currentAtlas } from "../../core/atlas.js";
import { h } from "../../core/dom.js";
import { game, RESOURCES } from "../../core/game.js";
import { isolated, number, title, villageName } from "../../core/words.js";
import { terms } from "../../ui/banners.js";
import {
  countField,
  countsIn,
  field,
  form,
  labelled,
  refuse,
  select,
  submitButton,
} from "../../ui/controls.js";
import { unitFields } from "../../ui/fields.js";
import { playerNamed } from "../../ui/lookup.js";
import { address, allianceLink, card, entry, facts, list, playerLink } from "../../ui/parts.js";
import { sharedCard } from "./complaints.js";
import { historyCard } from "./history.js";
import { hasRole, presentToStaff, staffOrder, staffRequest, staffView } from "./token.js";

export function showModeration(stage) {
  const { id, after } = stage.query;
  const submit = async ({ name }) => {
    location.hash = address("moderate", { id: (await playerNamed(name)).id });
  };
  presentToStaff(stage, ["moderator"], {
    load: () => (id ? load(Number(id), after) : {}),
    draw: ({ player, alliance, shared, history }) => [
      form({ class: "inline", submit }, field("Player's name", "name"), submitButton("Look up")),
      player &&
        h(
          "div.halves",
          h(
            "div.stack",
            playerCard(player),
            card("Villages", list(player.villages, village, "They have none.")),
            alliance && allianceCard(alliance),
            sharedCard(shared),
          ),
          history && historyCard(history, player),
        ),
    ],
  });
}

async function load(id, after) {
  const [player, { shared }, history] = await Promise.all([
    view(`/players/${id}`),
    staffRequest("GET", `/v1/shared?player=${id}`),
    hasRole() && staffView(`/players/${id}/history`, { after }),
    currentAtlas({ exact: true }),
  ]);
  return {
    player,
    shared,
    history,
    alliance: player.alliance_id && (await view(`/alliances/${player.alliance_id}`)),
  };
}

function playerCard(profile) {
  const { id: player, name, banned, ban, mute, population } = profile;
  const about = (label, type, fields) =>
    staffOrder(label, type, {
      heading: `${label} ${isolated(name)}?`,
      fields,
      shape: ({ hours, ...values }) => ({
        player,
        ...values,
        hours: hours ? Number(hours) : undefined,
      }),
    });
  const hours = field("Game hours, or empty for good", "hours", {
    type: "number",
    min: 1,
    required: false,
  });
  return card(
    playerLink(profile),
    facts(
      ["Population", number(population)],
      ["Standing", banned ? h("b.bad", `Banned${terms(ban ?? {})}`) : "May play"],
      mute && ["Mail and chat", h("b.bad", `Muted${terms(mute)}`)],
    ),
    h(
      "div.actions",
      banned
        ? about("Unban", "unban_player")
        : about("Ban", "ban_player", [
            "Their orders are refused, their hold ends, and their offers and timed marches are called off.",
            hours,
          ]),
      mute ? about("Unmute", "unmute_player") : about("Mute", "mute_player", [hours]),
      about("Rename", "rename_player", [
        "They go on logging in under the name of their account.",
        field("New name", "name", { maxlength: 40 }),
      ]),
    ),
  );
}

function village(one) {
  const rename = staffOrder("Rename", "set_village_name", {
    heading: `Rename ${villageName(one)}?`,
    fields: [field("New name", "name", { maxlength: 40 })],
    shape: (values) => ({ village: one.id, ...values }),
  });
  return entry(
    "hall",
    villageName(one),
    hasRole() && h("details", h("summary", "Give or take"), h("div.actions", corrections(one))),
    rename,
  );
}

function corrections(one) {
  const goods = [
    h(
      "div.inline",
      RESOURCES.map((kind) => countField(title(kind), `count.${kind}`)),
    ),
  ];
  const units = [unitFields("count.", Object.keys(game.rules.units))];
  const some = (counts) =>
    Object.keys(counts).length ? counts : refuse("Give at least one amount.");
  const correction = (label, type, fields, shape) =>
    staffOrder(label, type, {
      heading: `${label} in ${villageName(one)}?`,
      fields,
      shape: (values) => ({ village: one.id, ...shape(values) }),
    });
  const counts = (name) => (values) => ({ [name]: some(countsIn(values, "count.")) });
  const level = [
    labelled("Building", select("building", Object.keys(game.rules.buildings))),
    countField("Level", "level", { required: true }),
  ];
  return [
    correction("Give goods", "grant_resources", goods, counts("resources")),
    correction("Take goods", "take_resources", goods, counts("resources")),
    correction("Give units", "grant_units", units, counts("units")),
    correction("Take units", "take_units", units, counts("units")),
    correction("Set a building", "set_building", level, (values) => ({
      ...values,
      level: Number(values.level),
    })),
  ];
}

function allianceCard(one) {
  const shape = (values) => ({ alliance: one.id, ...values });
  return card(
    allianceLink(one),
    h(
      "div.actions",
      staffOrder("Rename the alliance", "set_alliance_name", {
        fields: [
          "Its description is cleared too.",
          field("New name", "name"),
          field("New tag", "tag"),
        ],
        shape,
      }),
      staffOrder("Dissolve the alliance", "break_up_alliance", {
        fields: ["Every member is put out, and all its treaties end."],
        shape,
      }),
    ),
  );
}
