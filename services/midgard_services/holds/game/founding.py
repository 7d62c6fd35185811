"""A new hold: its land, its castle, and what lies in wait."""

from midgard_contracts.holds.rules import CASTLE, HoldRules
from midgard_contracts.revisions import RULES_REVISION
from midgard_services.holds.game.entities import Building, Chest, Stronghold
from midgard_services.holds.game.foes import spawn_enemy
from midgard_services.holds.game.fog import FOGGED, lift_fog
from midgard_services.holds.game.land import generate_terrain, stronghold_sites
from midgard_services.holds.game.state import Hold


def found(rules: HoldRules, seed: str, revision: int = RULES_REVISION) -> Hold:
    """The seed is at most 64 bytes. Whoever knows it can see under the fog."""
    terrain, gold = generate_terrain(rules, seed), rules.start_gold
    chart = bytearray([FOGGED]) * len(terrain)
    hold = Hold(rules, seed, terrain, chart, gold=gold, gold_in=gold, revision=revision)
    for figures, (x, y) in zip(rules.strongholds, stronghold_sites(rules, seed), strict=True):
        stronghold = Stronghold(hold.new_id(), x, y, "stronghold", figures.hp, figures.hp)
        hold.strongholds[stronghold.id] = stronghold
    middle, hp = hold.size // 2, rules.castle.hp
    castle = Building(hold.new_id(), middle, middle, CASTLE, hp, hp, rules.castle.radius, 0)
    hold.buildings[castle.id] = castle
    lift_fog(hold, castle, rules.castle.sight)

    sites = _land_beyond(hold, rules.castle.radius)
    for _ in range(min(rules.land.chests, len(sites))):
        y, x = divmod(sites.pop(hold.roll(0, len(sites) - 1)), hold.size)
        chest = Chest(hold.new_id(), x, y, hold.roll(*rules.land.chest_gold))
        hold.chests[chest.id] = chest
    lairs = [tile for tile in sites if hold.chart[tile] == FOGGED]
    for name, kind in sorted(rules.enemies.items()):
        for _ in range(kind.roaming if lairs else 0):
            lair = lairs[hold.roll(0, len(lairs) - 1)]
            spawn_enemy(hold, name, lair, kind.hp).lair = lair
    return hold


def _land_beyond(hold: Hold, radius: int) -> list[int]:
    size, middle = hold.size, hold.size // 2
    taken = {hold.tile_of(stronghold) for stronghold in hold.strongholds.values()}
    return [
        tile
        for tile, cost in enumerate(hold.ground.costs)
        if cost
        and (tile % size - middle) ** 2 + (tile // size - middle) ** 2 > radius * radius
        and tile not in taken
    ]
