// The player's alliance, another's public page, or the ways into one.

import { view } from "../../core/api.js";
import { atlasNaming } from "../../core/atlas.js";
import { h } from "../../core/dom.js";
import { game, on } from "../../core/game.js";
import { counted, number } from "../../core/words.js";
import { address, named, tabs } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { hall, loadHall } from "./chat.js";
import { diplomacy, treaties } from "./diplomacy.js";
import { applyButton, ways } from "./joining.js";
import { members, roll } from "./members.js";
import { plans } from "./plans.js";

// What each tab reads of the alliance, and how it is drawn.
const TABS = {
  Hall: { load: loadHall, draw: hall },
  Members: { load: (path) => readAll(path, "members", "pending"), draw: members },
  Diplomacy: { load: (path) => readAll(path, "pending"), draw: diplomacy },
  Plans: { load: (path) => readAll(path, "members", "plans"), draw: plans },
};

const VISITOR = { alliance: null };

async function readAll(path, ...parts) {
  const answers = await Promise.all(
    parts.map((part) => view(`${path}/${part}`, part === "members" ? { limit: 1000 } : {})),
  );
  return Object.assign({}, ...answers);
}

export function showAlliance(stage) {
  const tab = Object.hasOwn(TABS, stage.query.tab) ? stage.query.tab : "Hall";

  async function load() {
    const membership = game.me ? await view("/membership") : VISITOR;
    const id = Number(stage.query.id ?? membership.alliance?.id);
    if (!id) return { membership, ...(await view("/alliances", { limit: 1000 })) };
    const path = `/alliances/${id}`;
    const isOwn = id === membership.alliance?.id;
    const [alliance, inside] = await Promise.all([view(path), isOwn && TABS[tab].load(path)]);
    const atlas = await atlasNaming(alliance.members.map((member) => member.id));
    return { ...inside, membership, alliance, isOwn, atlas, path, reload };
  }

  function draw(data) {
    const { alliance, isOwn, membership } = data;
    if (!alliance) return ways(data);
    const links = Object.keys(TABS).map((name) => [
      name,
      address("alliance", { tab: name }),
      name === tab,
    ]);
    return h(
      "div.stack",
      crest(alliance, game.me && !membership.alliance && applyButton(alliance, membership)),
      isOwn
        ? [tabs("Alliance", links), TABS[tab].draw(data)]
        : h("div.split", roll(alliance), treaties(alliance)),
    );
  }

  const { reload } = present(stage, { load, draw });
  for (const frame of ["chat", "notices"]) on(frame, reload, stage.signal);
}

function crest({ name, tag, description, members: roster, population }, action) {
  return h(
    "header.crest",
    h("span.pennant", named(tag)),
    h(
      "div.words",
      h("h2", named(name)),
      h("p.note", `${counted(roster.length, "member")} · population ${number(population)}`),
      h("p", named(description)),
    ),
    action,
  );
}
