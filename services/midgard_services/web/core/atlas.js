// The whole map at once. It also knows everybody's name.

import { link, view } from "./api.js";

const FRESH_MS = 10_000;

class Atlas {
  constructor({ alliances, players, villages, npc_villages, oases }) {
    this.alliances = new Map(alliances.map(([id, tag, name]) => [id, { id, tag, name }]));
    this.players = new Map(players.map(([id, name, alliance]) => [id, { id, name, alliance }]));
    this.villages = villages.map(([x, y, id, player, population, name]) => {
      return { x, y, id, player, population, name, alliance: this.players.get(player)?.alliance };
    });
    this.npcs = npc_villages.map(([x, y]) => ({ x, y }));
    this.oases = oases.map(([x, y, type, player]) => ({ x, y, type, player }));
  }

  /** A name that was stored with a mail or a complaint may have been changed by staff since. */
  player(id, stored = "A stranger") {
    return this.players.get(id)?.name ?? stored;
  }

  villageAt({ x, y }) {
    return this.villages.find((each) => each.x === x && each.y === y);
  }

  alliance(id) {
    return this.alliances.get(id)?.name ?? "a former alliance";
  }
}

const BLANK = new Atlas({ alliances: [], players: [], villages: [], npc_villages: [], oases: [] });

let latest = { atlas: BLANK, readAt: -Infinity, position: 0 };

/** The atlas that was last read, for words that cannot wait for a newer one. */
export function knownAtlas() {
  return latest.atlas;
}

/** The present, a few seconds old at most. With `exact`, it has all that we have heard of. */
export async function currentAtlas({ exact = false } = {}) {
  const behind = exact && latest.position < link.position;
  if (behind || performance.now() - latest.readAt > FRESH_MS) {
    const answer = await view("/atlas");
    latest = { atlas: new Atlas(answer), readAt: performance.now(), position: answer.position };
  }
  return latest.atlas;
}

/** An atlas that knows these players, even if they have only just joined. */
export async function atlasNaming(ids) {
  const atlas = await currentAtlas();
  return ids.every((id) => !id || atlas.players.has(id)) ? atlas : currentAtlas({ exact: true });
}

export async function pastAtlas(atMs) {
  return new Atlas(await view("/atlas", { at_ms: atMs, min_position: undefined }));
}
