"""Accounts that are played for another's sake: by trade, by bad deals, or by being raided."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Final, Literal

from msgspec import Struct

from midgard_contracts.events.books import ResourcesMoved
from midgard_contracts.events.combat import BattleFought
from midgard_contracts.events.trade import OfferEnded, ResourcesDelivered
from midgard_contracts.records import Record
from midgard_contracts.values import DAY_MS
from midgard_services.infra.history.steps import Names

LEAST_AMOUNT: Final = 2_000
# Allies do help each other by trade, so that must be a larger share to be remarkable.
LEAST_SHARE_PERCENT: Final = {"trade": 10, "raids": 4}
MOST_RETURNED_PERCENT: Final = 40
LEAST_WILLING_RAIDS: Final = 4
LEAST_WILLING_PERCENT: Final = 80
ACTIVE_WITHIN_MS: Final = DAY_MS

# An offer is lopsided if one side gives this much for each 100 that it gets.
LOPSIDED_PERCENT: Final = 150
LEAST_LOPSIDED_OFFERS: Final = 3
LEAST_FUNNEL_GIVERS: Final = 3
LEAST_FUNNEL_AMOUNT: Final = 4_000
MAX_TAKERS: Final = 64
MAX_POSITIONS: Final = 5

Means = Literal["trade", "raids", "offers"]


class Flow(Struct, frozen=True):
    """`share_percent` is the net flow's part of all that left the giver, spending included.

    In a willing raid the giver had no defender there, though they had been playing that day.
    `surplus` is what the giver gave in `lopsided_offers` beyond what they got for it.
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
    lopsided_offers: int
    surplus: int


class Share(Struct, frozen=True):
    giver: int
    giver_name: str
    amount: int
    positions: list[int]


class Funnel(Struct, frozen=True):
    """All that reached one taker one way, however small each giver kept their `shares`."""

    taker: int
    taker_name: str
    amount: int
    shares: list[Share]


class _Tally(Struct):
    traded: int = 0
    looted: int = 0
    shipments: int = 0
    raids: int = 0
    willing_raids: int = 0
    lopsided_offers: int = 0
    surplus: int = 0
    positions: list[int] = []

    @property
    def amount(self) -> int:
        return self.traded + self.looted


class Flows:
    """Of each giver, the `MAX_TAKERS` largest flows are kept."""

    def __init__(self) -> None:
        self._tallies: dict[int, dict[int, _Tally]] = defaultdict(dict)
        self._outgoings: Counter[int] = Counter()
        self._played_until_ms: dict[int, int] = {}

    def note_activity(self, record: Record) -> None:
        """For the records of the `ACTIVE_WITHIN_MS` before the first that is followed."""
        if record.order:
            self._played_until_ms[record.order.player] = record.at_ms + ACTIVE_WITHIN_MS

    def follow(self, record: Record) -> None:
        self.note_activity(record)
        for event in record.events:
            if isinstance(event, ResourcesMoved):
                if event.source == "village" and event.players and not event.sink_id:
                    self._outgoings[event.players[0]] += event.resources.total()
            elif isinstance(event, ResourcesDelivered):
                tally = self._tally(event.sender, event.player, record.position)
                tally.shipments += 1
                tally.traded += event.resources.total()
                self._outgoings[event.sender] += event.resources.total()
            elif isinstance(event, OfferEnded) and event.accepted:
                self._note_deal(record, event.player)
            elif isinstance(event, BattleFought) and event.defender and event.mission != "scout":
                self._note_battle(record, event)

    def one_way(self, names: Names) -> Iterator[Flow]:
        for giver, tallies in self._tallies.items():
            for taker, tally in tallies.items():
                back = self._back(giver, taker)
                if by := self._judge(giver, tally, back):
                    yield Flow(
                        *(by, giver, names[giver], taker, names[taker]),
                        traded=tally.traded,
                        looted=tally.looted,
                        returned=back.amount,
                        share_percent=100
                        * (tally.amount - back.amount)
                        // max(1, self._outgoings[giver]),
                        shipments=tally.shipments,
                        raids=tally.raids,
                        willing_raids=tally.willing_raids,
                        positions=tally.positions,
                        lopsided_offers=tally.lopsided_offers,
                        surplus=tally.surplus,
                    )

    def funnels(self, names: Names) -> Iterator[Funnel]:
        by_taker: dict[int, list[Share]] = defaultdict(list)
        for giver, tallies in self._tallies.items():
            for taker, tally in tallies.items():
                back = self._back(giver, taker)
                amount = max(_one_way_amount(tally, back), tally.surplus - back.surplus)
                if amount > 0 and giver != taker:
                    by_taker[taker].append(Share(giver, names[giver], amount, tally.positions))
        for taker, shares in by_taker.items():
            amount = sum(share.amount for share in shares)
            if len(shares) >= LEAST_FUNNEL_GIVERS and amount >= LEAST_FUNNEL_AMOUNT:
                shares.sort(key=lambda share: -share.amount)
                yield Funnel(taker, names[taker], amount, shares)

    def _back(self, giver: int, taker: int) -> _Tally:
        return self._tallies.get(taker, {}).get(giver, _Tally())

    def _judge(self, giver: int, tally: _Tally, back: _Tally) -> Means | None:
        net = _one_way_amount(tally, back)
        by: Means = "raids" if _willingly_looted(tally, back) > tally.traded else "trade"
        if net >= LEAST_AMOUNT and 100 * net >= LEAST_SHARE_PERCENT[by] * self._outgoings[giver]:
            return by
        is_habit = tally.lopsided_offers >= LEAST_LOPSIDED_OFFERS
        return "offers" if is_habit and tally.surplus - back.surplus >= LEAST_AMOUNT else None

    def _note_deal(self, record: Record, seller: int) -> None:
        assert record.order, "only an order accepts an offer"
        loads = {
            event.source: event.resources.total()
            for event in record.events
            if isinstance(event, ResourcesMoved) and event.sink == "march"
        }
        sides = (loads["offer"], seller), (loads["village"], record.order.player)
        (less, taker), (more, giver) = sorted(sides)
        if 100 * more >= LOPSIDED_PERCENT * less:
            tally = self._tally(giver, taker, record.position)
            tally.lopsided_offers += 1
            tally.surplus += more - less

    def _note_battle(self, record: Record, battle: BattleFought) -> None:
        loot = battle.loot.total() if battle.loot else 0
        # An account that nobody plays is anyone's farm, and that is no cheating.
        is_played = record.at_ms <= self._played_until_ms.get(battle.defender, -1)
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


def _willingly_looted(tally: _Tally, back: _Tally) -> int:
    is_willing = (
        tally.willing_raids >= LEAST_WILLING_RAIDS
        and 100 * tally.willing_raids >= LEAST_WILLING_PERCENT * tally.raids
        and not back.raids
    )
    return tally.looted if is_willing else 0


def _one_way_amount(tally: _Tally, back: _Tally) -> int:
    """The net amount that was given, or 0 if so much came back that it was an exchange."""
    given = tally.traded + _willingly_looted(tally, back)
    return 0 if 100 * back.amount > MOST_RETURNED_PERCENT * given else given - back.amount
