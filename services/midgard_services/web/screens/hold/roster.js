// The adventurers, and why each takes or declines a bounty.

import { h } from "../../core/dom.js";
import { title } from "../../core/words.js";
import { button } from "../../ui/controls.js";
import { entry, list, note } from "../../ui/parts.js";

// The API gives pulls in ten-thousandths.
const ONE = 10_000;
const DETERRENTS = { danger: "too dangerous", distance: "too far", hurt: "too hurt to go" };
const TERMS = ["reward", "fame", "curiosity", ...Object.keys(DETERRENTS)];
const UNABLE = {
  takes_no_bounties: "Takes no bounties.",
  resting: "Is resting, and takes none for now.",
};

export function roster({ adventurers, bounties }, choices, follow) {
  const line = (each) => {
    const { id, kind, level, activity, hp, max_hp, gold } = each;
    const choice = choices.find(({ adventurer }) => adventurer === id);
    return entry(
      kind,
      [`${title(kind)} ${level}`, h("small", `${activity} · ${gold} gold`)],
      [
        h("progress.health", { value: hp, max: max_hp, "aria-label": "Health" }),
        choice && reasons(choice, bounties),
      ],
      button("Find", () => follow(each)),
    );
  };
  return list(
    adventurers.map(line),
    "Nobody has come yet. A barracks or a ranger lodge draws them.",
  );
}

function reasons(choice, bounties) {
  if (!bounties.length) return null;
  if (choice.unable) return note(UNABLE[choice.unable]);
  return choice.pulls.map((pull) => {
    const bounty = bounties.find(({ id }) => id === pull.bounty);
    const sum = TERMS.filter((term) => pull[term]).map((term) => `${term} ${signed(pull[term])}`);
    return (
      bounty &&
      h(
        "details",
        h("summary", `${title(bounty.kind)}, ${bounty.reward} gold: `, decision(choice, pull)),
        `${sum.join(", ")}. That makes ${signed(pull.total)}, and more than ${signed(choice.threshold)} would tempt.`,
      )
    );
  });
}

function signed(value) {
  return `${value < 0 ? "−" : "+"}${(Math.abs(value) / ONE).toFixed(2)}`;
}

function decision({ taken, prefers, threshold }, pull) {
  if (pull.bounty === taken) return h("b.good", "on it");
  if (pull.bounty === prefers) return h("b.good", "tempted");
  if (pull.total > threshold) return "prefers another";
  const [worst] = Object.keys(DETERRENTS).sort((one, other) => pull[one] - pull[other]);
  return h("b.bad", `declines, ${pull[worst] < 0 ? DETERRENTS[worst] : "too little gold"}`);
}
