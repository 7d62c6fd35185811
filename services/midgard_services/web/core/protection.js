// What a hostile march costs a player who is protected.
import { game, now } from "./game.js";
import { countdown, counted } from "./words.js";

/** The question to ask before a march against a player, or null if it would cost nothing. */
export function protectionQuestion(mission) {
  const { shield_until_ms, population } = game.me;
  const fair = game.rules.fair_play;
  const isSmall = mission !== "scout" && population < (fair?.protected_under_population ?? 0);
  if (shield_until_ms > now()) {
    return {
      heading: "Give up your shield?",
      content: `Your beginner's shield would last another ${countdown(shield_until_ms)}. It ends for good as soon as this march leaves.`,
      agree: "End the shield and march",
    };
  }
  if (!isSmall) return null;
  return {
    heading: "Lay yourself open to attack?",
    content: `Players with a population under ${fair.protected_under_population} cannot be attacked, unless they have marched against another in the last ${counted(fair.aggression_hours, "game hour")}.`,
    agree: "March",
  };
}
