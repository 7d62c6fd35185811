// The map's key, with the choice of its colours and of the oases that it shows.
import { each, h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { labelled, select } from "../../ui/controls.js";
import { allianceLink } from "../../ui/parts.js";
import { allianceColour, bonusInWords, STANDINGS } from "./colours.js";

const LARGEST = 8;

function swatch(colour, label) {
  const flag = h("path", { d: "M4 3h16v18l-8-5-8 5z", fill: colour, stroke: "none" });
  return h("li", h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, flag), label);
}

function largestAlliances(atlas) {
  const sizes = new Map();
  for (const { alliance, population } of atlas.villages) {
    if (atlas.alliances.has(alliance)) sizes.set(alliance, (sizes.get(alliance) ?? 0) + population);
  }
  const ids = [...sizes.keys()].sort((one, other) => sizes.get(other) - sizes.get(one));
  return ids.slice(0, LARGEST).map((id) => atlas.alliances.get(id));
}

export function key({ atlas, colours, oasisType }, change, isOpen) {
  const banners =
    colours === "treaties"
      ? Object.values(STANDINGS).map(({ colour, label }) => swatch(colour, label))
      : each(atlas ? largestAlliances(atlas) : [], (one) =>
          swatch(allianceColour(one.id), allianceLink(one)),
        );
  const choice = (label, name, options, chosen) =>
    labelled(
      label,
      select(name, options, chosen, { onchange: ({ target }) => change({ [name]: target.value }) }),
    );
  const types = Object.keys(game.rules.oases.types).map((type) => [type, bonusInWords(type)]);
  return h(
    "details.key",
    { open: isOpen },
    h("summary", "Key"),
    h(
      "div.stack",
      h("ul", banners),
      game.me && choice("Colour by", "colours", ["treaties", "alliances"], colours),
      choice("Oases", "oasisType", [["", "All"], ...types], oasisType),
    ),
  );
}
