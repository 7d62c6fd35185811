// What the player can buy in a hold: buildings and bounties, and a word on what to buy next.
import { h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { listed, number, plain, title } from "../../core/words.js";
import { button, field } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { card, entry, list } from "../../ui/parts.js";
import { inHold } from "./scene.js";
import { AIMS } from "./tools.js";
import { bountyName, effectAt, nameOf } from "./words.js";

const RAISE = 100;
const NAMED_TAKERS = 3;
// The levels that a band needs in all, for each thousand of a stronghold's health and besides.
// They are a rule of thumb from scripted play on the built-in rules.
const LEVELS_TO_ATTACK = { base: 36, perThousand: 6 };

/** A button that takes up a tool, or puts it down again. */
function toolButton(scene, take, tool, price, about) {
  const isHeld = scene.tool?.kind === tool.kind && scene.tool.type === tool.type;
  return button(
    [
      icon(tool.kind),
      h("span", title(tool.kind)),
      price !== undefined && h("small", { class: price > scene.picture.gold && "bad" }, price),
    ],
    () => take(isHeld ? null : tool),
    { "aria-pressed": String(isHeld), title: about },
  );
}

export function buildCard(scene, { take }) {
  const tools = Object.entries(game.rules.holds.buildings).map(([kind, { gold }]) =>
    toolButton(scene, take, { type: "place_building", kind }, gold, effectAt(kind, 1)),
  );
  return card("Build", h("div.palette", tools));
}

function takersInWords(takers) {
  const names = takers.slice(0, NAMED_TAKERS).map(nameOf);
  if (takers.length > NAMED_TAKERS) names.push(`${takers.length - NAMED_TAKERS} more`);
  return names.length ? `taken by ${listed(names)}` : "no takers";
}

export function bountyCard(scene, { take, find }) {
  const oninput = ({ target }) => {
    scene.reward = target.value;
  };
  const line = (one) => {
    const { id: bounty, kind, reward, takers } = one;
    return entry(
      kind,
      button(bountyName(one, scene.picture), () => find(one), { class: "link" }),
      `${number(reward)} gold · ${takersInWords(takers)}`,
      button(`+${RAISE}`, () => inHold(scene, "raise_bounty", { bounty, gold: RAISE })),
      !takers.length && button("Withdraw", () => inHold(scene, "withdraw_bounty", { bounty })),
    );
  };
  const placeholder = game.rules.holds.bounties.explore.reward;
  return card(
    "Bounties",
    h(
      "div.palette",
      Object.keys(AIMS).map((kind) => toolButton(scene, take, { type: "post_bounty", kind })),
    ),
    field("Reward in gold", "reward", {
      type: "number",
      min: 1,
      placeholder,
      value: scene.reward,
      required: false,
      oninput,
    }),
    list(scene.picture.bounties, line, "Adventurers take no orders. Gold persuades them."),
  );
}

export function counsel({ picture }) {
  const town = townCounsel(picture);
  // A player who does without a building must still hear when it is time to attack.
  const war = (!town || picture.strongholds.length > 0) && warCounsel(picture);
  return h("p.counsel", icon("raven"), [war, town].filter(Boolean).join(" "));
}

function townCounsel({ buildings }) {
  const { buildings: plans, classes } = game.rules.holds;
  const keepsFighters = ({ recruits }) => recruits && !classes[recruits].repairs;
  const wants = [
    [
      keepsFighters,
      2,
      "Your castle falls if nobody defends it. Build homes for adventurers, such as",
    ],
    [(plan) => plan.sells_gear, 1, "Adventurers find gold, and spend it with you if you build"],
    [keepsFighters, 3, "The waves grow. Build another home, such as"],
    [(plan) => plan.pays, 1, "For a steady income, build"],
  ];
  for (const [fits, count, words] of wants) {
    const kinds = Object.keys(plans).filter((kind) => fits(plans[kind]));
    const built = buildings.filter(({ kind }) => kinds.includes(kind));
    const next = kinds.find((kind) => !built.some((one) => one.kind === kind)) ?? kinds[0];
    if (next && built.length < count) return `${words} a ${plain(next)}.`;
  }
  return null;
}

function warCounsel({ adventurers, strongholds, bounties }) {
  const { classes, strongholds: all } = game.rules.holds;
  const fighters = adventurers.filter(({ kind }) => !classes[kind].repairs);
  const levels = fighters.reduce((sum, { level }) => sum + level, 0);
  const weakest = Math.min(
    ...(strongholds.length ? strongholds.map((one) => one.max_hp) : [all[0].hp]),
  );
  const wanted = Math.round(
    LEVELS_TO_ATTACK.base + (LEVELS_TO_ATTACK.perThousand * weakest) / 1000,
  );
  if (bounties.some(({ kind, target }) => kind === "kill" && target <= all.length)) {
    return "A stronghold heals, so it takes most of your band at once. Raise the bounty until they go.";
  }
  if (levels < wanted) {
    const prey = strongholds.length ? "the weakest stronghold in sight" : "a stronghold";
    return `Your fighters' levels add up to ${levels}, and it takes about ${wanted} to raze ${prey}. Build more homes and improve the smithy.`;
  }
  if (strongholds.length)
    return "Your band is strong. Post a bounty to kill on the weakest stronghold.";
  return `The strongholds lie ${all[0].distance} to ${all.at(-1).distance} tiles out in the fog. Post bounties to explore there.`;
}
