// The chosen village's hold, or the way to found one.

import { view } from "../../core/api.js";
import { element, h } from "../../core/dom.js";
import { game, RESOURCES } from "../../core/game.js";
import { counted, moment, number, title } from "../../core/words.js";
import { order } from "../../ui/controls.js";
import { card, entry, facts, lacking, price } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { panorama } from "../village/scenery.js";
import { showLiveHold } from "./live.js";

export function showHold({ root, signal }) {
  const [lobby, field] = [element("div.gate"), element("div.hold")];
  let watched = null;
  let watching = new AbortController();

  async function load() {
    const { holds } = await view("/holds");
    const living = holds.find((hold) => !hold.ending && hold.village_id === game.village.id);
    if (living?.id !== watched) watch(living && (await view(`/holds/${living.id}`)));
    return holds.filter((hold) => hold.ending);
  }

  function watch(hold) {
    watching.abort();
    watching = new AbortController();
    watched = hold?.id;
    field.replaceChildren();
    root.replaceChildren(hold ? field : lobby);
    if (hold)
      showLiveHold({ root: field, signal: AbortSignal.any([signal, watching.signal]) }, hold);
  }

  root.append(lobby);
  present(
    { root: lobby, signal },
    { load, draw: (ended) => !watched && [panorama(), founding(ended)] },
  );
}

function founding(ended) {
  const { founding_needs, founding_cost, tribute, strongholds } = game.rules.holds;
  const missing = lacking(founding_needs);
  const past = ({ ending, founded_ms, tributes }) =>
    entry(
      "tower",
      title(ending),
      `Founded on ${moment(founded_ms)} · ${counted(tributes, "tribute")}`,
    );
  return card(
    "Found a hold",
    h(
      "p",
      `Out in the fog stand ${counted(strongholds.length, "stronghold")}. Build a town, draw adventurers to it, and tempt them with bounties.`,
    ),
    facts(
      ["Cost", price(Object.fromEntries(RESOURCES.map((kind) => [kind, founding_cost])))],
      ["Tribute", `${number(tribute)} of each resource for every stronghold razed`],
      missing && ["Needs", h("span.bad", missing)],
    ),
    order(
      "Found a hold",
      "found_hold",
      { village: game.village.id },
      { class: "primary", disabled: missing !== "" },
    ),
    h("ul", ended.map(past)),
  );
}
