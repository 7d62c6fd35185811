// The adventurers, and why each takes or declines a bounty.

import { each, h } from "../../core/dom.js";
import { number, title } from "../../core/words.js";
import { button } from "../../ui/controls.js";
import { entry, list, note } from "../../ui/parts.js";
import { bountyName, nameOf } from "./words.js";

// The API gives pulls in ten-thousandths.
const ONE = 10_000;
const TERMS = ["reward", "fame", "curiosity", "danger", "distance", "hurt"];
const UNABLE = {
  takes_no_bounties: "Takes no bounties.",
  resting: "Is resting, and takes none for now.",
};

export function roster(picture, choices, follow) {
  const line = (one) => {
    const { id, kind, level, activity, hp, max_hp, gold } = one;
    const choice = choices.find(({ adventurer }) => adventurer === id);
    return entry(
      kind,
      [nameOf(id), h("small", `${title(kind)} ${level} · ${activity} · ${gold} gold`)],
      [
        h("progress.health", { value: hp, max: max_hp, "aria-label": "Health" }),
        choice && reasons(choice, picture),
      ],
      button("Find", () => follow(one)),
    );
  };
  return list(
    picture.adventurers,
    line,
    "Nobody has come yet. A barracks or a ranger lodge draws them.",
  );
}

function reasons(choice, picture) {
  const { bounties } = picture;
  if (!bounties.length) return null;
  if (choice.unable) return note(UNABLE[choice.unable]);
  const weighing = (pull) => {
    const bounty = bounties.find(({ id }) => id === pull.bounty);
    const sum = TERMS.filter((term) => pull[term]).map((term) => `${term} ${signed(pull[term])}`);
    return (
      bounty &&
      h(
        "details",
        h("summary", `${bountyName(bounty, picture)}: `, decision(choice, pull, bounty)),
        `${sum.join(", ")}. That makes ${signed(pull.total)}, and more than ${signed(choice.threshold)} would tempt.`,
      )
    );
  };
  return each(choice.pulls, weighing, (pull) => pull.bounty);
}

function signed(value) {
  return `${value < 0 ? "−" : "+"}${(Math.abs(value) / ONE).toFixed(2)}`;
}

function decision({ taken, prefers, threshold }, pull, bounty) {
  if (pull.bounty === taken) return h("b.good", "on it");
  if (pull.bounty === prefers) return h("b.good", "tempted");
  if (pull.total > threshold) return "prefers another";
  if (pull.hurt) return h("b.bad", "too hurt to go");
  if (!pull.reward) return h("b.bad", "wants more gold");
  // Gold adds to the pull in proportion, so enough of it outweighs any danger or distance.
  const price = (bounty.reward * (pull.reward + threshold - pull.total)) / pull.reward;
  return h("b.bad", `wants about ${number(10 * Math.ceil((price + 1) / 10))} gold`);
}
