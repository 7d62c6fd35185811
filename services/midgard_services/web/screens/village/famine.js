// A village that is running out of wheat, and the ways out.
import { facesFamine } from "../../core/dangers.js";
import { h } from "../../core/dom.js";
import { game, hourly, stock } from "../../core/game.js";
import { countdown, number } from "../../core/words.js";
import { button } from "../../ui/controls.js";
import { card, linkButton } from "../../ui/parts.js";
import { plots } from "./scene.js";

export function famineCard(choose) {
  const { village, villages } = game;
  if (!facesFamine(village)) return null;
  const [farm] = plots()
    .filter((plot) => plot.produces === "wheat")
    .sort((one, other) => one.level - other.level);
  const [richest] = villages
    .filter((other) => other !== village && other.free_merchants)
    .sort((one, other) => stock("wheat", other) - stock("wheat", one));
  const { x, y } = village;
  return h(
    "div.threatened",
    card(
      "Famine",
      h(
        "p",
        `The village eats ${number(-hourly("wheat"))} more wheat an hour than it grows, and units starve in ${countdown(village.famine_ms)}. Building and training cost wheat too, so first bring some in or feed fewer mouths.`,
      ),
      h(
        "div.actions",
        linkButton("Disband units", "training", { part: "disband" }),
        richest &&
          linkButton("Send wheat here", "market", { village: richest.id, x, y, part: "send" }),
        village.merchants > 0 && linkButton("Trade for wheat", "market"),
        linkButton("Raid for wheat", "map"),
        village.guests.length > 0 && linkButton("Dismiss guests", "marches"),
        farm && button("Raise a farm", () => choose(farm)),
      ),
    ),
  );
}
