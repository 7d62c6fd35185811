"""A world in memory, driven by the real engine, so that a rule's test reads like the rule.

game = Game()
ours = game.village(0, 10, units={"bondi": 20})           # given
game.send(ours, "attack", x=3, y=14, units={"bondi": 20})  # when
game.land()
assert game.last("battle_fought").winner == "attacker"     # then
"""

from functools import cache

import msgspec

from midgard_contracts.commands import AnyCommand
from midgard_contracts.records import Order
from midgard_contracts.revisions import RULES_REVISION
from midgard_contracts.ruleset.files import ruleset_from
from midgard_contracts.state.snapshot import decode_snapshot, encode_snapshot
from midgard_contracts.state.training import village_at
from midgard_contracts.visibility import Viewer, reports_of
from midgard_projections.views.villages import village_view
from midgard_services.game.engine import Engine
from midgard_services.game.genesis import creation_order
from midgard_services.game.kernel.books import stock_of

# A map of 61 by 61 cells with nothing on it but reserved cells, which is quick to make.
BARE_MAP = {
    "map": {
        "radius": 30,
        "zones": {
            "centre": {"up_to": 5, "oases": 0, "npc_villages": 0, "reserved": 0},
            "inner": {"up_to": 20, "oases": 0, "npc_villages": 0, "reserved": 0},
            "mid": {"up_to": 30, "oases": 0, "npc_villages": 0, "reserved": 100},
            "rim": {"oases": 0, "npc_villages": 0, "reserved": 20},
        },
    },
}

# Buildings to give: farms that feed any army of a test, and a population that may be attacked.
FED = {"farm": [10] * 6}
GROWN = FED | {"woodcutter": [10] * 4, "clay_pit": [10] * 4}


@cache
def _genesis(table, seed, clock, speed_thousandths, revision):
    rules = ruleset_from(msgspec.json.decode(table))
    order = creation_order(rules, seed, clock, speed_thousandths, revision=revision)
    engine, sealed = Engine.create(order, wall_us=0, place=(1, 0))
    return encode_snapshot(engine.world), sealed


@cache
def _oasis_types(ruleset):
    return tuple(ruleset_from({"extends": ruleset}).oases.types)


def bare(ruleset="midgard"):
    """The changes to a built-in ruleset that give the bare map."""
    types = _oasis_types(ruleset)
    return BARE_MAP | {"oases": {"types": {name: {"count": 0} for name in types}}}


class Game:
    """`changes` are as in a ruleset file. The clock is manual unless told otherwise.

    `revision=1` plays by the first release's rules, until `revise` is called.
    """

    def __init__(
        self,
        ruleset="midgard",
        seed=1,
        clock="manual",
        speed=1_000,
        revision=RULES_REVISION,
        **changes,
    ):
        table = msgspec.json.encode({"extends": ruleset, **changes})
        snapshot, first = _genesis(table, seed, clock, speed, revision)
        self.engine = Engine(decode_snapshot(snapshot)[0])
        self.world = self.engine.world
        self.records, self.lines = [first.record], [first.line]
        self.wall_us = 0

    def keep(self, sealed):
        start = len(self.records)
        for record, line in sealed:
            self.records.append(record)
            self.lines.append(line)
        return self.records[start:]

    def order(self, command, **sender):
        """The record of a command given as plain data, accepted or refused."""
        order = Order(msgspec.convert(command, AnyCommand), **sender)
        records = self.keep(self.engine.submit(order, self.wall_us))
        return next(record for record in records if record.order)

    def ask(self, who, type_, **fields):
        """Send as a player, or from a village, whose id is filled in where the command has one."""
        if not isinstance(who, int):
            if "village" in _fields_of(type_):
                fields = {"village": who.id, **fields}
            who = who.player
        name = f"Player {who}" if type_ == "join_world" else ""
        return self.order({"type": type_, **fields}, player=who, name=name)

    def send(self, who, type_, **fields):
        return _accepted(self.ask(who, type_, **fields))

    def refusal(self, who, type_, **fields):
        """The code of a refusal, which must have changed nothing and said something."""
        record = self.ask(who, type_, **fields)
        assert record.refusal, f"{type_} was accepted"
        assert record.refusal.detail
        assert not record.events
        return record.refusal.code

    def admin(self, type_, **fields):
        return _accepted(self.order({"type": type_, **fields}, operator="operator"))

    def view(self, village, as_of_ms=None):
        """The village's view, as its owner gets it."""
        at_ms = self.world.now_ms if as_of_ms is None else as_of_ms
        return village_view(self.world, Viewer(village.player), village.id, at_ms)

    def revise(self, revision=RULES_REVISION):
        """Move to a newer revision, as an upgraded resolver does. Gives the records."""
        return self.keep(self.engine.revise(revision))

    def advance(self, ms):
        self.admin("advance_clock", ms=ms)

    def advance_to(self, at_ms):
        if at_ms > self.world.now_ms:
            self.advance(at_ms - self.world.now_ms)

    def land(self):
        """Go on to the next arrival."""
        self.advance_to(min(march.arrives_ms for march in self.world.marches.values()))

    def join(self):
        """A new player's first village."""
        player = len(self.world.players) + 1
        self.send(player, "join_world")
        return self.world.villages[self.world.players[player].villages[0]]

    def village(self, x, y, player=None, **given):
        """A granted village, which has no shield or bonus, of `player` or of a new one."""
        self.admin("grant_village", player=player or self.join().player, x=x, y=y)
        return self.give(self.world.site_at(x, y), **given)

    def give(self, village, units=None, resources=None, **buildings):
        """A building's level may be a list, for its copies. `resources` may be one amount."""
        for building, levels in buildings.items():
            for index, level in enumerate([levels] if isinstance(levels, int) else levels):
                self.admin(
                    "set_building", village=village.id, building=building, index=index, level=level
                )
        if isinstance(resources, int):
            resources = dict.fromkeys(("wood", "clay", "iron", "wheat"), resources)
        if resources:
            self.admin("grant_resources", village=village.id, resources=resources)
        if units:
            self.admin("grant_units", village=village.id, units=units)
        return village

    def march(self, village, mission, target, **units):
        """Send units to a village's cell, and give the march."""
        self.send(village, mission, x=target.x, y=target.y, units=units)
        return self.world.marches[self.last("march_started").march]

    def needs(self, who, type_, **fields):
        """A refusal's code and detail, as one line."""
        return f"{self.refusal(who, type_, **fields)}: {self.records[-1].refusal.detail}"

    def strike(self, village, mission, target, building=None, **units):
        """Give a village units, send them, and go on to their arrival. Gives the march."""
        self.give(village, units=units)
        aim = {"building": building} if building else {}
        self.send(village, mission, x=target.x, y=target.y, units=units, **aim)
        march = self.world.marches[self.last("march_started").march]
        self.advance_to(march.arrives_ms)
        return march

    def reports(self, player):
        """The types of a player's reports, oldest first."""
        events = (event for record in self.records for event in record.events)
        return [event.__struct_config__.tag for event in events if player in reports_of(event)]

    def seen(self, village):
        """The village as a view shows it, with the trained units that are not yet on record."""
        return village_at(self.world, village, self.world.now_ms)

    def stock(self, store):
        return stock_of(self.world, store)

    def events(self, tag):
        events = (event for record in self.records for event in record.events)
        return [event for event in events if event.__struct_config__.tag == tag]

    def last(self, tag):
        return self.events(tag)[-1]


def bare_game(ruleset="midgard", **options):
    """A game on the bare map, where every cell within 20 fields of 0,0 is free to grant."""
    return Game(ruleset, **bare(ruleset) | options)


def wild_game(ruleset="midgard", **options):
    """A game whose few sites are known, and where all else within 25 fields is free to grant.

    Wood oases of 10 wolves and 5 boars lie at 1,0, -1,0, 0,1 and 0,-1. NPC villages of tier 2 fill
    the ring around them, as at 1,1 and 2,0.
    """
    nothing = {"oases": 0, "npc_villages": 0, "reserved": 0}
    zones = {
        "centre": nothing | {"up_to": 1, "oases": 4},
        "inner": nothing | {"up_to": 2, "npc_villages": 8},
        "mid": nothing | {"up_to": 25},
        "rim": nothing | {"reserved": 100},
    }
    animals = {"wolf": [10, 10], "boar": [5, 5]} | (
        {"snake": False} if ruleset == "classic" else {}
    )
    types = bare(ruleset)["oases"]["types"] | {"wood": {"count": 4, "animals": animals}}
    oases = {"types": types} | options.pop("oases", {})
    return Game(
        ruleset, map={"radius": 30, "zones": zones}, oases=oases, npc={"top_tier": 2}, **options
    )


def _accepted(record):
    assert not record.refusal, record.refusal
    return record


@cache
def _fields_of(tag):
    command = next(each for each in AnyCommand.__args__ if each.__struct_config__.tag == tag)
    return command.__struct_fields__
