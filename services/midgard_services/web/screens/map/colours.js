// Who and what has which colour on the map.
import { game } from "../../core/game.js";
import { listed } from "../../core/words.js";
import { BLOOD, FROST, GOLD } from "../../ui/brush.js";

const UNALLIED = "#d9d2bf";
const OASES = { wood: "#6fbf73", clay: "#dd8d62", iron: "#a9bccb", wheat: "#e6cd6b" };

export const STANDINGS = {
  own: { label: "You", colour: GOLD },
  member: { label: "Your alliance", colour: "#7fe08a" },
  ally: { label: "Allies", colour: FROST },
  pact: { label: "Pact", colour: "#c58af0" },
  enemy: { label: "At war", colour: BLOOD },
  neutral: { label: "Others", colour: UNALLIED },
};

/** It follows from the id alone, so it stays while other alliances come and go. */
export function allianceColour(id) {
  if (!id) return UNALLIED;
  // Steps of the golden angle spread nearby ids around the wheel. Gold is left for the player.
  const hue = 70 + ((id * 0.618034) % 1) * 315;
  const light = 0.58 + 0.16 * ((id * 0.754878) % 1);
  const channel = (offset) => {
    const turn = (offset + hue / 30) % 12;
    const value = light - 0.75 * (1 - light) * Math.max(-1, Math.min(turn - 3, 9 - turn, 1));
    return Math.round(255 * value)
      .toString(16)
      .padStart(2, "0");
  };
  return `#${[0, 8, 4].map(channel).join("")}`;
}

/** A function from a player's id to their colour: by `treaties` if given, and else by alliance. */
export function palette(atlas, treaties) {
  const states = new Map(treaties?.map(({ alliance, state }) => [alliance.id, state]));
  if (game.me?.alliance_id) states.set(game.me.alliance_id, "member");
  return (id) => {
    if (id === game.me?.id) return GOLD;
    const alliance = atlas.players.get(id)?.alliance;
    return treaties
      ? STANDINGS[states.get(alliance) ?? "neutral"].colour
      : allianceColour(alliance);
  };
}

/** Each resource that an oasis raises, with its colour and by how much. */
export function bonusesOf(type) {
  const bonuses = Object.entries(game.rules.oases.types[type]?.bonus_percent ?? {});
  return bonuses.map(([resource, percent]) => ({ resource, percent, colour: OASES[resource] }));
}

export function bonusInWords(type) {
  return listed(bonusesOf(type).map(({ resource, percent }) => `+${percent}% ${resource}`));
}
