// The player's hold, whichever village it belongs to: living, just ended, or yet to be founded.
import { view } from "../../core/api.js";
import { element, fill, h } from "../../core/dom.js";
import { DAY_MS, game, now, RESOURCES } from "../../core/game.js";
import { isUnread, markRead, noteLatest } from "../../core/unread.js";
import { countdown, counted, moment, number, villageName } from "../../core/words.js";
import { order } from "../../ui/controls.js";
import { card, entry, facts, lacking, linkButton, list, price } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { panorama } from "../village/scenery.js";
import { ENDINGS, endingCard } from "./ending.js";
import { showLand } from "./land.js";
import { readHold, showLiveHold } from "./live.js";
import { sceneOf } from "./scene.js";

export function showHold({ root, query, signal }) {
  const lobby = element("div.gate");
  let shown = { leave: new AbortController() };
  root.append(lobby);
  const { reload } = present(
    { root: lobby, signal },
    { load, draw: (holds) => !shown.id && [panorama(), founding(holds)] },
  );

  async function load() {
    const { holds } = await view("/holds");
    const [latest] = holds;
    noteLatest("hold", latest?.id);
    // An ending stays on the screen until the player has left it by its button.
    const isCurrent = latest && (!latest.ending || isUnread("hold"));
    const charter = holds.find(({ id }) => id === Number(query.id)) ?? (isCurrent ? latest : {});
    if (charter.id !== shown.id || charter.ending !== shown.ending)
      show(charter, charter.id && (await readHold(charter.id)));
    return holds;
  }

  function show(charter, hold) {
    if (signal.aborted) return;
    shown.leave.abort(charter.ending && "ended");
    shown = { ...charter, leave: new AbortController() };
    const stage = {
      root: element("div.hold"),
      signal: AbortSignal.any([signal, shown.leave.signal]),
    };
    root.replaceChildren(hold ? stage.root : lobby);
    if (hold && !charter.ending) showLiveHold(stage, hold);
    if (charter.ending)
      fill(
        showLand(stage, sceneOf(hold), {}).side,
        endingCard(charter, hold, () => dismiss(charter)),
      );
  }

  function dismiss({ id }) {
    if (query.id) location.hash = "hold";
    else markRead("hold", id);
    return reload();
  }
}

function founding(holds) {
  const {
    founding_needs,
    founding_cost,
    founding_interval_days: days,
    tribute,
    strongholds,
  } = game.rules.holds;
  const missing = lacking(founding_needs);
  const nextMs = holds.length ? holds[0].founded_ms + days * DAY_MS : 0;
  const mustWait = nextMs > now();
  const past = ({ id, ending, founded_ms, tributes }) =>
    entry(
      "tower",
      ENDINGS[ending]?.[0],
      `Founded on ${moment(founded_ms)} · ${counted(tributes, "tribute")}`,
      linkButton("View", "hold", { id }),
    );
  return card(
    "Found a hold",
    h(
      "p",
      `Raze ${counted(strongholds.length, "stronghold")} out in the fog before their waves destroy your castle. Build a town, draw adventurers to it, and tempt them with bounties. You can pause it, and it waits while you are elsewhere.`,
    ),
    facts(
      ["From", villageName(game.village)],
      ["Cost", price(Object.fromEntries(RESOURCES.map((kind) => [kind, founding_cost])))],
      ["Tribute", `${number(tribute)} of each resource for every stronghold razed`],
      days && ["How often", `One every ${counted(days, "game day")}, won or lost`],
      mustWait && ["Your next", h("span.bad", `In ${countdown(nextMs)}`)],
      missing && ["Needs", h("span.bad", missing)],
    ),
    order(
      "Found a hold",
      "found_hold",
      { village: game.village.id },
      { class: "primary", disabled: missing !== "" || mustWait },
    ),
    list(holds, past),
  );
}
