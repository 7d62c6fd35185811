"""The generated map, and where newcomers start."""

from collections import Counter
from itertools import combinations, groupby

import pytest

from midgard_contracts.state.world import kind_of
from midgard_contracts.values import Resources
from tests.support.game_kit import Game, bare, bare_game

TYPES = {
    "midgard": {"wood_wheat": 480, "iron_clay": 480},
    "classic": {"wood_wheat": 320, "clay_wheat": 320, "iron_wheat": 320},
}


def zone(x, y):
    limits = (("centre", 30), ("inner", 80), ("mid", 160), ("rim", 300))
    return next(name for name, limit in limits if x * x + y * y <= limit**2)


@pytest.mark.parametrize("ruleset", TYPES)
def test_the_counts_of_each_zone_and_type(ruleset):
    world = Game(ruleset).world
    found = Counter((kind_of(site), zone(site.x, site.y)) for site in world.sites.values())
    found.update(("reserved", zone(*world.grid.cell(tile))) for tile in world.reserved_tiles)

    def counts(kind):
        return [found[kind, name] for name in ("centre", "inner", "mid", "rim")]

    assert counts("oasis") == [45, 520, 2_950, 1_285]
    assert counts("npc_village") == [120, 260, 300, 120]
    assert counts("reserved") == [0, 1_000, 7_000, 2_000]
    assert world.grid.side**2 == 160_801
    assert kind_of(world.site_at(0, 0)) == "yggdrasil"
    assert world.reserved_tiles.isdisjoint(world.sites)
    plain = dict.fromkeys(("wood", "clay", "iron", "wheat"), 900) | {"rich_wheat": 240}
    assert Counter(oasis.type for oasis in world.oases.values()) == plain | TYPES[ruleset]


def test_animals_span_their_ranges():
    woods = [oasis for oasis in Game().world.oases.values() if oasis.type == "wood"]
    assert {oasis.units["wolf"] for oasis in woods} == set(range(5, 21))


def test_an_npc_villages_tier_follows_its_distance():
    game = Game()
    stores = (0, 1_200, 1_700, 2_350, 3_250, 4_400, 5_900, 7_900, 10_500, 13_900, 18_400)
    for npc in (each for each in game.world.villages.values() if each.x or each.y):
        tier = max(1, 10 - int((npc.x**2 + npc.y**2) ** 0.5 // 20))
        assert npc.units == {"skjaldmaer": 4 * tier**2, "huskarl": 2 * tier**2}
        assert (npc.level("wall"), npc.upkeep) == (tier - 1, 0)
        assert npc.production == Resources.each(40 * tier)
        assert game.stock(npc) == Resources.each(stores[tier])


def test_the_map_depends_on_the_seed_alone():
    first = bare_game().world.reserved
    assert bare_game(clock="wall", speed=5_000).world.reserved == first
    assert bare_game(seed=2).world.reserved != first


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_first_thousand_start_in_mid_evenly_and_apart(seed):
    game = Game(seed=seed)
    cells = [(village.x, village.y) for village in (game.join() for _ in range(1_000))]

    assert {zone(*cell) for cell in cells} == {"mid"}
    assert all(game.world.grid.tile(*cell) in game.world.reserved_tiles for cell in cells)
    for start in range(0, 1_000, 4):
        assert len({(x < 0, y < 0) for x, y in cells[start : start + 4]}) == 4
    assert min((x - u) ** 2 + (y - v) ** 2 for (x, y), (u, v) in combinations(cells, 2)) > 25


def test_newcomers_overflow_zone_by_zone_until_the_world_is_full():
    zones = bare()["map"]["zones"]
    tiny = {
        "centre": zones["centre"] | {"up_to": 1},
        "inner": zones["inner"] | {"up_to": 2, "reserved": 2},
        "mid": zones["mid"] | {"up_to": 3, "reserved": 3},
        "rim": zones["rim"] | {"reserved": 4},
    }
    game = bare_game(map={"radius": 3, "zones": tiny})
    world = game.world

    places = [
        world.rules.map.zone_at(v.x, v.y)
        if world.grid.tile(v.x, v.y) in world.reserved_tiles
        else ""
        for v in [game.join() for _ in range(49 - 5)]
    ]

    runs = [(name, len(list(run))) for name, run in groupby(places)]
    assert runs == [("mid", 3), ("inner", 2), ("rim", 4), ("", 35)]
    assert game.refusal(99, "join_world") == "world_full"
    assert game.refusal(1, "join_world") == "already_joined"
