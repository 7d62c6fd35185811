// Tells the player, on any screen, what has just happened to them.

import { game, on } from "../../core/game.js";
import { coordinates, title } from "../../core/words.js";
import { toast } from "../../ui/toast.js";
import { verdict } from "./headlines.js";

const NEWS = {
  building_changed: (event) => `${title(event.building)} now stands at level ${event.level}.`,
  battle_fought: (event) => `${verdict(event)} at ${coordinates(event)}. A report has come.`,
  village_scouted: (event) => `Your ravens have news of ${coordinates(event)}.`,
};

export function heraldNews() {
  on("record", ({ events }) => {
    if (!game.me) return;
    for (const event of events) if (event.type in NEWS) toast(NEWS[event.type](event));
  });
}
