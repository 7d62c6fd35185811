// The card of whatever is chosen on the land: a building, an adventurer, an enemy or a stronghold.
import { each, h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { number, plain, title } from "../../core/words.js";
import { button, iconButton } from "../../ui/controls.js";
import { card, entry, facts, note } from "../../ui/parts.js";
import { inHold } from "./scene.js";
import { bountyName, effectAt, nameOf, skillEffect } from "./words.js";

const TRAITS = ["greed", "glory", "safety", "curiosity"];

export function chosenCard(scene, { find }) {
  const kinds = {
    buildings: building,
    adventurers: adventurer,
    enemies: enemy,
    strongholds: stronghold,
  };
  for (const [list, about] of Object.entries(kinds)) {
    const thing = scene.picture[list].find(({ id }) => id === scene.chosen);
    if (!thing) continue;
    const [heading, ...content] = about(thing, scene);
    return card(
      [heading, iconButton("close", "Close", () => find({}))],
      note(`Health ${number(thing.hp)} of ${number(thing.max_hp)}`),
      content,
    );
  }
  return null;
}

function building({ id, kind, level }, scene) {
  const { upgrades = [], teaches } = game.rules.holds.buildings[kind] ?? {};
  const price = upgrades[level - 1];
  const purchase = (label, gold, type, fields, isLocked) =>
    button(label, () => inHold(scene, type, fields), {
      disabled: isLocked || gold > scene.picture.gold,
    });
  const skill = ([name, terms]) =>
    entry(
      "rune",
      [title(name), h("small", `${terms.gold} gold`)],
      [
        skillEffect(terms),
        level < terms.level && h("div.bad", `Needs ${plain(kind)} level ${terms.level}`),
      ],
      scene.picture.skills.includes(name)
        ? "Known"
        : purchase("Research", terms.gold, "research_skill", { skill: name }, level < terms.level),
    );
  return [
    upgrades.length ? `${title(kind)} ${level}` : title(kind),
    h("p", effectAt(kind, level)),
    price !== undefined && [
      note(`At level ${level + 1}: ${effectAt(kind, level + 1)}`),
      purchase(`Improve for ${price} gold`, price, "improve_building", { building: id }),
    ],
    teaches &&
      h(
        "ul",
        each(Object.entries(game.rules.holds.skills), skill, ([name]) => name),
      ),
  ];
}

function adventurer(one, { picture }) {
  const { classes, weapons, armour } = game.rules.holds;
  const { range, repairs } = classes[one.kind];
  const bounty = picture.bounties.find(({ id }) => id === one.bounty);
  return [
    h("bdi", nameOf(one.id)),
    facts(
      [title(one.kind), `Level ${one.level}, ${one.activity}`],
      bounty && ["Bounty", bountyName(bounty, picture)],
      ["Purse", `${number(one.gold)} gold`],
      !repairs && ["Reach", `${range} tiles`],
      ["Weapon", one.weapon ? `+${weapons[one.weapon - 1].bonus_percent}% damage` : "None bought"],
      [
        "Armour",
        one.armour ? `−${armour[one.armour - 1].bonus_percent}% damage taken` : "None bought",
      ],
      ["Cares for", TRAITS.map((trait) => `${trait} ${one[trait]}%`).join(", ")],
    ),
  ];
}

function enemy({ kind }) {
  const { damage, range, gold } = game.rules.holds.enemies[kind];
  return [
    title(kind),
    facts(["Damage", damage], ["Reach", `${range} tiles`], ["Loot", `${gold} gold`]),
  ];
}

function stronghold({ id }) {
  const { strongholds, foes, tribute } = game.rules.holds;
  const { damage, gold } = strongholds[id - 1];
  return [
    "Stronghold",
    facts(
      ["Shoots", `Within ${foes.stronghold_range} tiles, for ${damage} damage`],
      ["If razed", `${gold} gold, and ${tribute} of each resource for your village`],
    ),
  ];
}

/** How many tiles from a thing its blows reach, or 0. */
export function reachOf({ id, kind }, { adventurers, enemies }) {
  const rules = game.rules.holds;
  if (!kind) return rules.foes.stronghold_range;
  if (adventurers.some((one) => one.id === id)) return rules.classes[kind].range ?? 0;
  if (enemies.some((one) => one.id === id)) return rules.enemies[kind].range;
  return rules.buildings[kind]?.shoots ? rules.town.shot_range : 0;
}
