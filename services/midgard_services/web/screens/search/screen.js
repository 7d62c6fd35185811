// Finds players, alliances and villages by name.
import { view } from "../../core/api.js";
import { atlasNaming } from "../../core/atlas.js";
import { h } from "../../core/dom.js";
import { number, villageName } from "../../core/words.js";
import { field, form, submitButton } from "../../ui/controls.js";
import { address, allianceLink, card, entry, list, named, playerLink } from "../../ui/parts.js";
import { present } from "../../ui/present.js";

export function showSearch(stage) {
  const q = stage.query.q?.trim().slice(0, 100);
  const submit = (values) => {
    location.hash = address("search", values);
  };
  present(stage, {
    async load() {
      const found = q && (await view("/search", { q }));
      return {
        found,
        atlas: found && (await atlasNaming(found.villages.map((each) => each.player_id))),
      };
    },
    draw: ({ found, atlas }) =>
      h(
        "div.stack",
        form(
          { class: "inline", role: "search", submit },
          field("A player, an alliance or a village", "q", { value: q, maxlength: 100 }),
          submitButton("Search"),
        ),
        found && h("div.thirds", matches(found, atlas)),
      ),
  });
}

function matches({ players, alliances, villages }, atlas) {
  const none = "None by that name.";
  const village = ({ x, y, name, player_id: id }) =>
    entry(
      "hall",
      h("a", { href: address("map", { x, y }) }, villageName({ x, y, name })),
      playerLink({ id, name: atlas.player(id) }),
    );
  return [
    card(
      "Players",
      list(
        players,
        (each) => entry("person", playerLink(each), `Population ${number(each.population)}`),
        none,
      ),
    ),
    card(
      "Alliances",
      list(alliances, (each) => entry("banner", allianceLink(each), named(each.tag)), none),
    ),
    card("Villages", list(villages, village, none)),
  ];
}
