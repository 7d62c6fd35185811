"""Accounts that are played for another's sake: by trade, or by letting themselves be raided."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Final, Literal

from msgspec import Struct

from midgard_contracts.events.books import ResourcesMoved
from midgard_contracts.events.combat import BattleFought
from midgard_contracts.events.trade import ResourcesDelivered
from midgard_contracts.records import Record
from midgard_contracts.state.world import World
from midgard_contracts.values import DAY_MS
from midgard_services.infra.history.steps import Names

LEAST_AMOUNT: Final = 2_000
# Allies do help each other by trade, so that must be a larger share to be remarkable.
LEAST_SHARE_PERCENT: Final = {"trade": 10, "raids": 4}
MOST_RETURNED_PERCENT: Final = 40
LEAST_WILLING_RAIDS: Final = 4
LEAST_WILLING_PERCENT: Final = 80
ACTIVE_WITHIN_MS: Final = DAY_MS

MAX_TAKERS: Final = 64
MAX_POSITIONS: Final = 5

Means = Literal["trade", "raids"]


class Flow(Struct, frozen=True):
    """`share_percent` is the net flow's part of all that left the giver, spending included.

    In a willing raid the giver had no defender there, though they had been playing that day.
    `positions` are the latest records of the flow.
    """

    by: Means
    giver: int
    giver_name: str
    taker: int
    taker_name: str
    traded: int
    looted: int
    returned: int
    share_percent: int
    shipments: int
    raids: int
    willing_raids: int
    positions: list[int]


class _Tally(Struct):
    traded: int = 0
    looted: int = 0
    shipments: int = 0
    raids: int = 0
    willing_raids: int = 0
    positions: list[int] = []

    @property
    def amount(self) -> int:
        return self.traded + self.looted


class Flows:
    """Of each giver, the `MAX_TAKERS` largest flows are kept."""

    def __init__(self) -> None:
        self._tallies: dict[int, dict[int, _Tally]] = defaultdict(dict)
        self._outgoings: Counter[int] = Counter()

    def follow(self, world: World, record: Record) -> None:
        for event in record.events:
            if isinstance(event, ResourcesMoved):
                if event.source == "village" and event.players and not event.sink_id:
                    self._outgoings[event.players[0]] += event.resources.total()
            elif isinstance(event, ResourcesDelivered):
                tally = self._tally(event.sender, event.player, record.position)
                tally.shipments += 1
                tally.traded += event.resources.total()
                self._outgoings[event.sender] += event.resources.total()
            elif isinstance(event, BattleFought) and event.defender and event.mission != "scout":
                self._note_battle(world, record, event)

    def one_way(self, names: Names) -> Iterator[Flow]:
        for giver, tallies in self._tallies.items():
            for taker, tally in tallies.items():
                back = self._tallies.get(taker, {}).get(giver, _Tally())
                if by := self._judge(giver, tally, back):
                    yield Flow(
                        *(by, giver, names[giver], taker, names[taker]),
                        traded=tally.traded,
                        looted=tally.looted,
                        returned=back.amount,
                        share_percent=100 * (tally.amount - back.amount) // self._outgoings[giver],
                        shipments=tally.shipments,
                        raids=tally.raids,
                        willing_raids=tally.willing_raids,
                        positions=tally.positions,
                    )

    def _judge(self, giver: int, tally: _Tally, back: _Tally) -> Means | None:
        is_willing = (
            tally.willing_raids >= LEAST_WILLING_RAIDS
            and 100 * tally.willing_raids >= LEAST_WILLING_PERCENT * tally.raids
            and not back.raids
        )
        looted = tally.looted if is_willing else 0
        given = tally.traded + looted
        net = given - back.amount
        if net < LEAST_AMOUNT or 100 * back.amount > MOST_RETURNED_PERCENT * given:
            return None
        by: Means = "raids" if looted > tally.traded else "trade"
        return by if 100 * net >= LEAST_SHARE_PERCENT[by] * self._outgoings[giver] else None

    def _note_battle(self, world: World, record: Record, battle: BattleFought) -> None:
        loot = battle.loot.total() if battle.loot else 0
        # An account that nobody plays is anyone's farm, and that is no cheating.
        is_played = record.at_ms - world.players[battle.defender].active_ms <= ACTIVE_WITHIN_MS
        tally = self._tally(battle.defender, battle.attacker.player, record.position)
        tally.raids += 1
        tally.willing_raids += bool(loot and is_played and not battle.defenders)
        tally.looted += loot
        self._outgoings[battle.defender] += loot

    def _tally(self, giver: int, taker: int, position: int) -> _Tally:
        tallies = self._tallies[giver]
        if taker not in tallies and len(tallies) >= MAX_TAKERS:
            del tallies[min(tallies, key=lambda each: tallies[each].amount)]
        tally = tallies.setdefault(taker, _Tally())
        tally.positions = [*tally.positions[1 - MAX_POSITIONS :], position]
        return tally
