// The help: this world's rules, buildings and units.
import { each, h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { title } from "../../core/words.js";
import { icon } from "../../ui/icons.js";
import { card, note } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { paragraphsOn, TOPICS } from "./rules.js";
import { aboutBuilding, aboutUnit } from "./things.js";

export function showHelp(stage) {
  const topic = (name) => {
    const paragraphs = paragraphsOn(name).map((words) => h("p", words));
    return paragraphs.length > 0 && card(name, paragraphs);
  };
  const pace = () =>
    note(
      `These are the rules of this world, "${game.rules.name}". Its clock runs at ×${game.world.speed}. Countdowns are in real time; dates and hourly rates are in game time.`,
    );
  present(stage, {
    draw: () => h("div.stack", pace(), h("div.columns", each(Object.keys(TOPICS), topic))),
  });
}

export function showBuildings(stage) {
  showCatalogue(stage, "Buildings", game.rules.buildings, aboutBuilding);
}

export function showUnits(stage) {
  showCatalogue(stage, "Units", game.rules.units, aboutUnit);
}

function showCatalogue(stage, heading, kinds, about) {
  const article = (kind) =>
    h(
      "details.report",
      h("summary.entry", h("span.emblem", icon(kind)), h("span.words", title(kind))),
      h("div.stack", about(kind)),
    );
  const drawn = h("div.narrow", card(heading, h("div", each(Object.keys(kinds), article))));
  present(stage, { draw: () => drawn });
}
