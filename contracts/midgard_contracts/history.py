"""A player's history, as operators read it: with no seed, salt or key, and with latest names."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from midgard_contracts.records import Due, Refusal
from midgard_contracts.values import Id
from midgard_contracts.views import Offset, Query, View


class Given(Struct, frozen=True, omit_defaults=True):
    """An order, and the `player` or `operator` who gave it."""

    position: int
    at_ms: int
    command: dict[str, Any]
    player: int | None = None
    name: str | None = None
    operator: str | None = None
    sitter: int | None = None
    under_reset: bool = False


class Step(Struct, frozen=True, omit_defaults=True):
    """One record. A `due` thing may have the order that was its `origin`."""

    position: int
    at_ms: int
    wall_us: int
    events: list[dict[str, Any]]
    order: Given | None = None
    due: Due | None = None
    origin: Given | None = None
    refusal: Refusal | None = None
    failure: str | None = None


class HistoryView(View, frozen=True):
    """Newest first. `next` is the `after` of the next page, which may be short or empty."""

    steps: list[Step]
    next: int | None


class HistoryQuery(Query, frozen=True):
    """`after` is a position: the page has the records that come before it in the log."""

    id: Id
    limit: Annotated[int, Meta(ge=1, le=100)] = 50
    after: Offset = 0


class BattleQuery(Query, frozen=True):
    position: Id
