// How a hold ended, beside its final map.
import { h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { counted, number } from "../../core/words.js";
import { button } from "../../ui/controls.js";
import { card, facts, note } from "../../ui/parts.js";
import { clock, nameOf } from "./words.js";

export const ENDINGS = {
  won: ["Victory", "The last stronghold is razed, and the frontier is yours."],
  lost: ["Defeat", "The waves broke through, and your castle has fallen."],
  village_lost: ["Abandoned", "Its village was lost, and the hold with it."],
  round_over: ["Abandoned", "The round ended before it was decided."],
  banned: ["Abandoned", "It ended when you were banned."],
};

/** `charter` is the hold's entry in the player's list, and `totals` come from its view. */
export function endingCard({ ending, tributes }, { totals, picture }, leave) {
  const [verdict, cause] = ENDINGS[ending] ?? ["Ended", ""];
  const [best] = picture.adventurers.toSorted((one, other) => other.level - one.level);
  const { strongholds_razed: razed, strongholds_left: left } = totals;
  return card(
    "The hold has ended",
    h("p.verdict", { class: ending === "won" ? "good" : "bad" }, verdict),
    h("p", cause),
    facts(
      ["It lasted", clock(totals.tick)],
      ["Strongholds razed", `${razed} of ${razed + left}`],
      [
        "Tribute",
        `${number(tributes * game.rules.holds.tribute)} of each resource, less what found no room`,
      ],
      ["Enemies slain", number(totals.enemies_slain)],
      [
        "Adventurers",
        `${counted(picture.adventurers.length, "survivor")}, ${totals.adventurers_died} fallen`,
      ],
      best && ["Greatest", `${nameOf(best.id)}, level ${best.level}`],
      ["Land explored", `${Math.round((100 * totals.tiles_seen) / picture.land.length ** 2)}%`],
    ),
    ending === "lost" &&
      note(
        "Next time, spend your first gold on homes for adventurers. They defend the town by themselves.",
      ),
    button("Leave the frontier", leave, { class: "primary" }),
  );
}
