"""Keeps every holder's balance from the entries alone, and holds the state to it.

It shares no code with `evolve`, and knows no rule, so it is a second opinion on both.
"""

from collections.abc import Iterator
from typing import Any, Final

from midgard_contracts.events.books import ResourcesMoved, StockSettled, UnitsMoved
from midgard_contracts.records import Record
from midgard_contracts.state.world import World
from midgard_contracts.values import GRAINS, NOTHING, Resources, Units
from midgard_services.operations.audit.difference import MismatchError, require_equal, shown

Key = tuple[str, int]

_NO_UNITS: Final[Units] = {}


def holders(world: World) -> Iterator[Any]:
    """Every entity that has an account."""
    for name in World.__struct_fields__:
        table = getattr(world, name)
        if isinstance(table, dict) and hasattr(next(iter(table.values()), None), "account"):
            yield from table.values()


class Books:
    """Opened with what `world` holds now. Its methods raise `MismatchError`."""

    def __init__(self, world: World) -> None:
        self._stocks, self._units = _holdings(world)

    def post(self, record: Record) -> int:
        """Enter a record's events, and give the number of entries."""
        entries = 0
        for event in record.events:
            if type(event) is StockSettled:
                self._settle(event)
            elif type(event) is ResourcesMoved:
                self._move_resources(event)
            elif type(event) is UnitsMoved:
                self._move_units(event)
            else:
                continue
            entries += 1
        return entries

    def balance(self, world: World) -> None:
        """Nothing may have come or gone without an entry."""
        stocks, units = _holdings(world)
        for key in self._stocks | stocks:
            _require_balance(key, self._stocks.get(key, NOTHING), stocks.get(key, NOTHING))
        for key in self._units | units:
            _require_balance(key, self._units.get(key, _NO_UNITS), units.get(key, _NO_UNITS))

    def _settle(self, event: StockSettled) -> None:
        key = event.holder, event.id
        before, made = self._stocks.get(key, NOTHING), event.produced
        stock = Resources(
            before.wood + made.wood,
            before.clay + made.clay,
            before.iron + made.iron,
            before.wheat + made.wheat - event.upkeep,
        )
        if event.overflow:
            stock -= event.overflow
        if stock != event.stock:
            _require_balance(key, stock, event.stock)
        self._stocks[key] = stock

    def _move_resources(self, event: ResourcesMoved) -> None:
        if min(event.resources.amounts()) < 0:
            raise MismatchError("books", "no amount under 0", shown(event.resources))
        stocks, grains = self._stocks, event.resources * GRAINS
        if event.source_id:
            key = event.source, event.source_id
            if left := stocks.pop(key, NOTHING) - grains:
                stocks[key] = left
        if event.sink_id:
            key = event.sink, event.sink_id
            stocks[key] = stocks.get(key, NOTHING) + grains

    def _move_units(self, event: UnitsMoved) -> None:
        if min(event.units.values(), default=0) < 0:
            raise MismatchError("books", "no amount under 0", shown(event.units))
        if event.source_id:
            self._add_units((event.source, event.source_id), event.units, -1)
        if event.sink_id:
            self._add_units((event.sink, event.sink_id), event.units, 1)

    def _add_units(self, key: Key, units: Units, sign: int) -> None:
        held = self._units.pop(key, {})
        for kind, count in units.items():
            if left := held.pop(kind, 0) + sign * count:
                held[kind] = left
        if held:
            self._units[key] = held


def _holdings(world: World) -> tuple[dict[Key, Resources], dict[Key, Units]]:
    stocks, units = {}, {}
    for holder in holders(world):
        if holder.stock:
            stocks[holder.account, holder.id] = holder.stock
        if held := getattr(holder, "units", None):
            units[holder.account, holder.id] = {kind: n for kind, n in held.items() if n}
    return stocks, units


def _require_balance(key: Key, by_entries: object, held: object) -> None:
    if by_entries != held:
        require_equal(f"books[{key[0]} {key[1]}]", by_entries, held)
