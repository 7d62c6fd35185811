"""A hold in memory, on flat and empty land unless a test asks for more."""

from functools import cache

import msgspec
import pytest

from midgard_contracts.holds.commands import HoldCommand
from midgard_contracts.holds.rules import HoldRules
from midgard_contracts.ruleset.files import load_ruleset
from midgard_services.game.kernel.rule import RefusedError
from midgard_services.holds import game
from midgard_services.holds.game.foes import spawn_enemy
from midgard_services.holds.game.town import recruit

RULES = load_ruleset("midgard").holds
NEVER = 10**9


def _merged(base, changes):
    if not isinstance(base, dict):
        return changes
    return base | {key: _merged(base.get(key), change) for key, change in changes.items()}


def changed(rules, **changes):
    return msgspec.convert(_merged(msgspec.to_builtins(rules), changes), HoldRules)


@cache
def _flat():
    rules = changed(
        RULES,
        start_gold=10_000,
        land={"water_percent": 0, "marsh_percent": 0, "forest_percent": 0, "chests": 0},
        enemies={name: {"roaming": 0} for name in RULES.enemies},
    )
    return game.encode(game.found(rules, "flat"))


class Field:
    """The castle is at (80, 80), and no wave comes before tick 600."""

    def __init__(self, **changes):
        self.hold = game.decode(_flat())
        self.hold.rules = changed(self.hold.rules, **changes)
        self.events = []

    def do(self, type_, **fields):
        command = msgspec.convert({"type": type_, "hold": 1, **fields}, HoldCommand)
        events = game.obey(self.hold, command)
        self.events += events
        return events[0]

    def refused(self, type_, **fields):
        """The refusal's code, once it is seen to have changed nothing."""
        before = game.state_hash(self.hold)
        with pytest.raises(RefusedError) as refusal:
            self.do(type_, **fields)
        assert game.state_hash(self.hold) == before
        return refusal.value.code

    def build(self, kind, x=95, y=80, level=1):
        building = self.do("place_building", kind=kind, x=x, y=y).building
        for _ in range(level - 1):
            self.do("improve_building", building=building)
        return self.hold.buildings.get(building) or self.hold.roads[y * self.hold.size + x]

    def post(self, kind, **fields):
        return self.hold.bounties[self.do("post_bounty", kind=kind, **fields).bounty]

    def adventurer(self, kind, x=95, y=80, **fields):
        """One with no home."""
        one = recruit(self.hold, self.hold.castle, kind)
        self.hold.take_events()
        for name, value in (fields | {"x": x, "y": y, "home": 0}).items():
            setattr(one, name, value)
        return one

    def enemy(self, kind, x, y, hp=10_000, still=True):
        one = spawn_enemy(self.hold, kind, y * self.hold.size + x, hp)
        one.ready = NEVER if still else 0
        return one

    def paint(self, letter, tiles):
        terrain = bytearray(self.hold.terrain)
        for x, y in tiles:
            terrain[y * self.hold.size + x] = ord(letter)
            if self.hold.chart[y * self.hold.size + x] != ord("?"):
                self.hold.chart[y * self.hold.size + x] = ord(letter)
        self.hold.terrain = bytes(terrain)
        self.hold.roads_changed()

    def run(self, ticks):
        for _ in range(ticks):
            self.events += game.step(self.hold)

    def until(self, happened, limit=500):
        """The ticks that it took."""
        for ticks in range(1, limit + 1):
            self.run(1)
            if happened():
                return ticks
        raise AssertionError(f"It did not happen in {limit} ticks.")

    def all(self, tag):
        return [event for event in self.events if event.__struct_config__.tag == tag]
