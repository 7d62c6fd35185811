"""The events that a player keeps as reports."""

from msgspec import Struct

from midgard_contracts.events import AnyEvent
from midgard_contracts.values import Id
from midgard_contracts.views.base import PagedQuery, View


class Report(Struct, frozen=True):
    """An event worth keeping, as this player may see it. `type` is the event's."""

    position: int
    at_ms: int
    type: str
    event: AnyEvent


class ReportsView(View, frozen=True):
    """Newest first. To page on while reports arrive, keep `before` at the first `position` + 1."""

    reports: list[Report]
    next_offset: int | None


class ReportsQuery(PagedQuery, frozen=True, tag="reports"):
    before: Id | None = None
