// A hold as the player sees it, kept up to date from its stream.

const FIGURES = ["tick", "status", "gold", "strongholds_left", "skills", "next_wave_tick"];
const LISTS = ["buildings", "adventurers", "enemies", "strongholds", "chests", "bounties"];

/** The picture after `changes`. Its `land` is the same array unless a tile has changed. */
export function applyChanges(picture, changes) {
  const next = { ...picture };
  for (const name of FIGURES) next[name] = changes[name] ?? picture[name];
  const gone = new Set(changes.gone);
  for (const name of LISTS) {
    const things = new Map(
      [...picture[name], ...(changes[name] ?? [])].map((each) => [each.id, each]),
    );
    next[name] = [...things.values()].filter(({ id }) => !gone.has(id)).sort((a, b) => a.id - b.id);
  }
  if (changes.land) next.land = [...picture.land];
  for (const { x, y, tiles } of changes.land ?? []) {
    next.land[y] = next.land[y].slice(0, x) + tiles + next.land[y].slice(x + tiles.length);
  }
  return next;
}

/** All that has health. */
export function thingsIn({ adventurers, enemies, strongholds, buildings }) {
  return [...adventurers, ...enemies, ...strongholds, ...buildings];
}

/** The nearest of `things` that a click on this tile may mean. */
export function thingAt(things, { x, y }) {
  const gap = (thing) => Math.hypot(thing.x - x, thing.y - y) - (thing.radius ?? 0) / 2;
  return things.filter((thing) => gap(thing) <= 2.5).sort((a, b) => gap(a) - gap(b))[0];
}
