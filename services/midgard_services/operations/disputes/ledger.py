"""Double-entry books of a village or the world: opening + sources - sinks = closing.

The opening and closing balances come from the state, and all between them from the entries.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal

from msgspec import Struct

from midgard_contracts.events.books import ResourcesMoved, StockSettled, Transfer, UnitsMoved
from midgard_contracts.events.marches import MarchEvent, MarchStarted
from midgard_contracts.records import Record
from midgard_contracts.state.entities import Oasis, Village
from midgard_contracts.state.training import ready_units, settlement_with
from midgard_contracts.state.world import World
from midgard_contracts.values import GRAINS, RESOURCES, Resources
from midgard_services.operations.audit.books import holders
from midgard_services.operations.disputes.errors import DisputeError
from midgard_services.operations.disputes.index import IndexedLog
from midgard_services.operations.disputes.moments import START, Moment, game_time
from midgard_services.operations.disputes.one_village import OneVillage
from midgard_services.operations.disputes.timeline import Period, Stamp, Timeline
from midgard_services.operations.disputes.wording import table

Amounts = dict[str, int]


class Book(Struct, frozen=True):
    """Amounts by kind. `difference` is the closing balance less what the entries give."""

    opening: Amounts
    sources: dict[str, Amounts]
    sinks: dict[str, Amounts]
    closing: Amounts
    difference: Amounts


class Ledger(Struct, frozen=True):
    """With no `village` it is the whole world's. Resources are in grains."""

    village: int | None
    start: Stamp
    end: Stamp
    balanced: bool
    grains_per_unit: int
    resources: Book
    units: Book


class _Draft:
    def __init__(self) -> None:
        self.opening: Counter[str] = Counter()
        self.closing: Counter[str] = Counter()
        self.sources: dict[str, Counter[str]] = defaultdict(Counter)
        self.sinks: dict[str, Counter[str]] = defaultdict(Counter)

    def book(self) -> Book:
        difference = Counter(self.closing)
        for amounts in (self.opening, *self.sources.values()):
            difference.subtract(amounts)
        for amounts in self.sinks.values():
            difference.update(amounts)
        sources, sinks = (
            {name: kept for name, amounts in sorted(side.items()) if (kept := _nonzero(amounts))}
            for side in (self.sources, self.sinks)
        )
        opening, closing = _nonzero(self.opening), _nonzero(self.closing)
        return Book(opening, sources, sinks, closing, _nonzero(difference))


def world_ledger(timeline: Timeline, period: Period) -> Ledger:
    bookkeeper = _Bookkeeper(None)
    with timeline.before(period) as cursor:
        start = cursor.stamp
        bookkeeper.take_stock(cursor.world, cursor.at_ms, opening=True)
        for record in cursor.play(period.end):
            bookkeeper.enter(record)
        bookkeeper.take_stock(cursor.world, cursor.at_ms, opening=False)
    return bookkeeper.close(start, cursor.stamp)


def village_ledger(log: IndexedLog, village: int, period: Period) -> Ledger:
    """It reads the village's records from its founding on, and no others."""
    start, end = log.ends_of(period)
    before, last = start.position, end.position
    own = log.span(Period(START, Moment("position", last)), village).positions
    records = log.read([1, *own, *(each for each in log.rule_changes if each <= last)])
    folded, bookkeeper = OneVillage(next(records), village), _Bookkeeper(village)
    is_open = False
    for record in records:
        if record.position > before:
            if not is_open:
                bookkeeper.take_stock(folded.world, start.at_ms, opening=True)
            is_open = True
            bookkeeper.enter(record)
        else:
            bookkeeper.note_marches(record)
        folded.follow(record)
    if not is_open:
        bookkeeper.take_stock(folded.world, start.at_ms, opening=True)
    bookkeeper.take_stock(folded.world, max(start.at_ms, end.at_ms), opening=False)
    if not bookkeeper.found:
        raise DisputeError(f"There was no village {village} in that period. `history` lists ids.")
    return bookkeeper.close(start, end)


class _Bookkeeper:
    def __init__(self, village: int | None) -> None:
        self._village = village
        self.resources, self.units = _Draft(), _Draft()
        self.found = False
        self._own_marches: set[int] = set()

    def take_stock(self, world: World, at_ms: int, opening: bool) -> None:
        """What has accrued or been trained belongs to the time when it did, not to its record."""
        sign = -1 if opening else 1
        stock, units = (
            draft.opening if opening else draft.closing for draft in (self.resources, self.units)
        )
        for holder in holders(world):
            if self._covers(holder.account, holder.id):
                held = holder.stock
                if isinstance(holder, Village | Oasis):
                    ready = ready_units(world, holder, at_ms)
                    accrued = settlement_with(world, holder, ready, at_ms)
                    self._accrue(accrued, sign)
                    for batch, number, _ in ready:
                        units[batch.unit] += number
                        self.units.sources["training"][batch.unit] += number * sign
                    held = accrued.stock
                stock.update(_by_kind(held))
                units.update(getattr(holder, "units", {}))

    def note_marches(self, record: Record) -> None:
        for event in record.events:
            if isinstance(event, MarchStarted) and event.village == self._village:
                self._own_marches.add(event.march)

    def enter(self, record: Record) -> None:
        self.note_marches(record)
        for event in record.events:
            if isinstance(event, StockSettled | ResourcesMoved | UnitsMoved):
                self._enter(record, event)

    def close(self, start: Stamp, end: Stamp) -> Ledger:
        resources, units = self.resources.book(), self.units.book()
        balanced = not (resources.difference or units.difference)
        return Ledger(self._village, start, end, balanced, GRAINS, resources, units)

    def _enter(self, record: Record, event: StockSettled | ResourcesMoved | UnitsMoved) -> None:
        if isinstance(event, StockSettled):
            if self._covers(event.holder, event.id):
                self._accrue(event, 1)
            return
        leaves = self._covers(event.source, event.source_id)
        if leaves == self._covers(event.sink, event.sink_id):
            return
        if isinstance(event, UnitsMoved):
            draft, amounts = self.units, event.units
        else:
            draft, amounts = self.resources, _by_kind(event.resources * GRAINS)
        side = draft.sinks if leaves else draft.sources
        side[self._other_side(record, event, leaves)].update(amounts)

    def _covers(self, account: str, holder_id: int) -> bool:
        is_own = account == "village" and holder_id == self._village
        covers = bool(holder_id) if self._village is None else is_own
        self.found |= covers
        return covers

    def _accrue(self, event: StockSettled, sign: int) -> None:
        self.resources.sources["production"].update(_by_kind(event.produced * sign))
        self.resources.sinks["upkeep"]["wheat"] += event.upkeep * sign
        if event.overflow:
            self.resources.sinks["overflow"].update(_by_kind(event.overflow * sign))

    def _other_side(self, record: Record, event: Transfer, leaves: bool) -> str:
        """A march is named by its mission, and by whether it is another village's."""
        account, other = (event.sink, event.sink_id) if leaves else (event.source, event.source_id)
        for news in record.events if account == "march" else ():
            if isinstance(news, MarchEvent) and news.march == other:
                return news.mission if other in self._own_marches else f"{news.mission}_by_others"
        return account


def _by_kind(resources: Resources) -> Amounts:
    return dict(zip(RESOURCES, resources.amounts(), strict=True))


def _nonzero(amounts: Mapping[str, int]) -> Amounts:
    return {kind: amount for kind, amount in amounts.items() if amount}


def ledger_lines(ledger: Ledger) -> Iterator[str]:
    start, end = ledger.start, ledger.end
    yield (
        f"Books of {f'village {ledger.village}' if ledger.village else 'the world'}"
        f" from {game_time(start.at_ms)} (after position {start.position})"
        f" to {game_time(end.at_ms)} (after position {end.position})"
    )
    yield ""
    yield from _book_lines("Resources", ledger.resources, RESOURCES, _in_units)
    kinds = sorted({kind for _, amounts in _rows(ledger.units) for kind in amounts})
    if kinds:
        yield ""
        title = "Units at home" if ledger.village else "Units"
        yield from _book_lines(title, ledger.units, kinds, "{:,}".format)
    if ledger.balanced:
        yield ""
        yield "The books balance exactly. Resources are shown rounded; --json has every grain."
    else:
        yield ""
        yield "THE BOOKS DO NOT BALANCE. Run `midgard audit` to find the record."


def _rows(book: Book) -> Iterator[tuple[str, Amounts]]:
    yield "opening", book.opening
    yield from ((f"+ {name}", amounts) for name, amounts in book.sources.items())
    yield from ((f"- {name}", amounts) for name, amounts in book.sinks.items())
    yield "closing", book.closing
    if book.difference:
        yield "difference", book.difference


def _book_lines(
    title: str, book: Book, kinds: Sequence[str], figure: Callable[[int], str]
) -> Iterator[str]:
    rows = ([name, *(figure(each.get(kind, 0)) for kind in kinds)] for name, each in _rows(book))
    return table([[title, *kinds], *rows])


def _in_units(grains: int) -> str:
    return f"{Decimal(grains) / GRAINS:,.2f}"
