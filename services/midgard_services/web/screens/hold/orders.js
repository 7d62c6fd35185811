// What the player can buy in a hold: buildings, levels, skills and bounties.

import { h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { coordinates, counted, number, title } from "../../core/words.js";
import { button, field, order } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { card, entry, list, note } from "../../ui/parts.js";

const RAISE = 100;
export const BOUNTIES = {
  explore: "Pick a place to explore.",
  kill: "Pick an enemy or a stronghold.",
  defend: "Pick a building to defend.",
};

/** A button that takes up a tool, or puts it down again. */
function toolButton(scene, take, tool, price) {
  const isHeld = scene.tool?.kind === tool.kind && scene.tool.type === tool.type;
  return button(
    [
      icon(tool.kind),
      h("span", title(tool.kind)),
      price !== undefined && h("small", { class: price > scene.picture.gold && "bad" }, price),
    ],
    () => take(isHeld ? null : tool),
    { "aria-pressed": String(isHeld) },
  );
}

export function buildCard(scene, take) {
  const tools = Object.entries(game.rules.holds.buildings).map(([kind, { gold }]) =>
    toolButton(scene, take, { type: "place_building", kind }, gold),
  );
  return card("Build", h("div.palette", tools));
}

export function bountyCard(scene, take) {
  const { hold } = scene;
  const oninput = ({ target }) => {
    scene.reward = target.valueAsNumber || undefined;
  };
  const line = ({ id: bounty, kind, reward, takers, x, y }) =>
    entry(
      kind,
      `${title(kind)} ${coordinates({ x, y })}`,
      `${number(reward)} gold · ${counted(takers.length, "taker")}`,
      order(`+${RAISE}`, "raise_bounty", { hold, bounty, gold: RAISE }),
      !takers.length && order("Withdraw", "withdraw_bounty", { hold, bounty }),
    );
  const placeholder = game.rules.holds.bounties.explore.reward;
  return card(
    "Bounties",
    h(
      "div.palette",
      Object.keys(BOUNTIES).map((kind) => toolButton(scene, take, { type: "post_bounty", kind })),
    ),
    field("Reward in gold", "reward", { type: "number", min: 1, placeholder, oninput }),
    list(scene.picture.bounties.map(line), "Adventurers take no orders. Gold persuades them."),
  );
}

export function buildingCard({ hold, picture, chosen }) {
  const building = picture.buildings.find(({ id }) => id === chosen);
  if (!building) return null;
  const { kind, level, hp, max_hp } = building;
  const { upgrades = [], teaches, recruits } = game.rules.holds.buildings[kind] ?? {};
  const price = upgrades[level - 1];
  const skill = ([name, { gold, level: least }]) =>
    entry(
      "rune",
      title(name),
      `${gold} gold · level ${least}`,
      picture.skills.includes(name)
        ? "Known"
        : order("Research", "research_skill", { hold, skill: name }, { disabled: level < least }),
    );
  return card(
    [title(kind), h("small", `Level ${level}`)],
    note(
      `Health ${number(hp)} of ${number(max_hp)}.`,
      recruits && ` Each ${recruits} starts here.`,
    ),
    price !== undefined &&
      order(`Improve for ${price} gold`, "improve_building", { hold, building: chosen }),
    teaches && h("ul", Object.entries(game.rules.holds.skills).map(skill)),
  );
}
