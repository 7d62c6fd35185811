"""Whole rounds that bots play in a month of game time, once for all the tests of a process."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tomllib import loads

from midgard_contracts.records import Record
from midgard_contracts.ruleset.files import ruleset_from
from midgard_contracts.state.world import World
from midgard_contracts.values import DAY_MS
from midgard_services.lab.bots.mind import Bot
from midgard_services.lab.bots.offline import Round
from midgard_services.lab.bots.roster import roster
from midgard_services.lab.bots.summary import RoundSummary

SHORT_RULESET = Path(__file__).with_name("short_round.toml")
SEED = 1
PLAYERS = {"midgard": 24, "classic": 14, "saga": 20}
MOST_DAYS = 45


@dataclass(frozen=True)
class Played:
    """It is shared, so change nothing in it. `world` is as the round left it."""

    bots: list[Bot]
    world: World
    records: list[Record]
    lines: list[bytes]
    tally: RoundSummary

    def events(self, kind):
        return [event for record in self.records for event in record.events if type(event) is kind]


def short_rules(base="midgard"):
    table = loads(SHORT_RULESET.read_text()) | {"extends": base}
    if base == "classic":
        types = table["oases"]["types"]
        half = {"count": types.pop("iron_clay")["count"] // 2}
        types |= {"clay_wheat": half, "iron_wheat": half}
    return ruleset_from(table)


def short_round(base="midgard"):
    """From the first player to the victory, with nothing from an admin."""
    return _play(base)


@cache
def _play(base):
    bots, tally = roster(SEED, PLAYERS[base]), RoundSummary()
    game = Round(short_rules(base), SEED, bots)
    records, lines = map(list, zip(*game.play(MOST_DAYS * DAY_MS), strict=True))
    for record in records:
        tally.count(record)
    return Played(bots, game.world, records, lines, tally)
