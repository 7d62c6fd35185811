"""A busy hold on one core: at least 30 adventurers and 60 enemies, with roads and bounties."""

import time
from statistics import fmean
from typing import Final

from midgard_contracts.holds.commands import PlaceBuilding, PostBounty
from midgard_contracts.holds.rules import BOUNTY_KINDS, HoldRules
from midgard_contracts.ruleset.files import ruleset_from
from midgard_services.holds import game
from midgard_services.lab.bench.result import BenchError, Figure
from midgard_services.lab.bench.rig import Rig
from midgard_services.lab.bench.rounds import SEED

_GUILDS: Final = ("barracks", "ranger_lodge", "guard_post", "mage_tower") * 3
_WARM_UP_TICKS: Final = 600
_BOUNTY_TICKS: Final = 150
_ROAD_TILES: Final = 25
_UNBREAKABLE: Final = 100_000_000


async def measure_hold(rig: Rig) -> list[Figure]:
    hold = _busy_hold()
    while hold.tick < _WARM_UP_TICKS:
        _play(hold)
    adventurers, enemies, playing, painting = [], [], 0.0, 0.0
    seen = game.picture(hold)
    while playing + painting < rig.seconds:
        started = time.process_time()
        _play(hold)
        played = time.process_time()
        before, seen = seen, game.picture(hold)
        game.changes(before, seen)
        playing += played - started
        painting += time.process_time() - played
        adventurers.append(len(hold.adventurers))
        enemies.append(len(hold.enemies))
    if hold.status != "living":
        raise BenchError(f"The hold was {hold.status} before the time was up.")
    played_s = len(enemies) / hold.rules.ticks_per_second
    return [
        Figure("hold_ticks_per_s", round(len(enemies) / playing), "ticks a second"),
        Figure("hold_speedup", round(played_s / playing), "times real time"),
        Figure("hold_watched_speedup", round(played_s / (playing + painting)), "times, if watched"),
        Figure("hold_adventurers", round(fmean(adventurers)), "adventurers, on average"),
        Figure("hold_enemies", round(fmean(enemies)), "enemies, on average"),
    ]


def _endless_rules() -> HoldRules:
    """Nothing falls, and waves make good the enemies' losses, so the load stays as it is."""
    stronghold = {"hp": _UNBREAKABLE, "damage": 20, "gold": 0, "xp": 0, "first_wave_tick": 1}
    changes = {
        "start_gold": _UNBREAKABLE,
        "castle": {"hp": _UNBREAKABLE},
        "buildings": {name: {"hp": _UNBREAKABLE} for name in _GUILDS},
        "foes": {
            "max_enemies": 64,
            "wave_ticks": 10,
            "wave_growth_percent": 0,
            "wave_hp_percent": 0,
        },
        "strongholds": [stronghold | {"distance": distance} for distance in (52, 60, 68, 75)],
    }
    rules = ruleset_from({"extends": "midgard", "holds": changes}).holds
    assert rules is not None
    return rules


def _busy_hold() -> game.Hold:
    hold = game.found(_endless_rules(), str(SEED))
    middle = hold.size // 2
    for along in range(-_ROAD_TILES, _ROAD_TILES + 1):
        for x, y in ((middle + along, middle), (middle, middle + along)):
            if game.check_placement(hold, "road", x, y).valid:
                game.obey(hold, PlaceBuilding(1, "road", x, y))
    near = range(middle - 18, middle + 19, 6)
    sites = ((x, y) for y in near for x in near)
    for kind in _GUILDS:
        x, y = next(site for site in sites if game.check_placement(hold, kind, *site).valid)
        game.obey(hold, PlaceBuilding(1, kind, x, y))
    return hold


def _play(hold: game.Hold) -> None:
    """One tick. Now and then it posts a bounty, of each kind in turn."""
    turn, rest = divmod(hold.tick, _BOUNTY_TICKS)
    if not rest and len(hold.bounties) < hold.rules.bounties.max_open:
        seen, kind = game.picture(hold), BOUNTY_KINDS[turn % len(BOUNTY_KINDS)]
        if kind == "kill" and seen.enemies:
            game.obey(hold, PostBounty(1, kind, target=seen.enemies[-1].id))
        elif kind == "defend":
            game.obey(hold, PostBounty(1, kind, target=hold.castle.id))
        elif seen.chests:
            chest = seen.chests[turn % len(seen.chests)]
            game.obey(hold, PostBounty(1, "explore", chest.x, chest.y))
    game.step(hold)
