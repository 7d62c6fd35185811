// Finds the player whose name was typed into a form.
import { view } from "../core/api.js";
import { currentAtlas } from "../core/atlas.js";
import { isolated } from "../core/words.js";
import { refuse } from "./controls.js";

const ALIKE = new Intl.Collator("en", { sensitivity: "accent" });

export async function playerNamed(typed) {
  const name = typed.trim() || refuse("Type a player's name.");
  const { players } = await view("/search", { q: name.slice(0, 100) });
  const player = players.find((each) => ALIKE.compare(each.name, name) === 0);
  if (!player)
    refuse(
      `No player has that name.${players.length ? ` Did you mean ${isolated(players[0].name)}?` : ""}`,
    );
  // What follows is worded with the player's name.
  await currentAtlas({ exact: true });
  return player;
}
