"""The events that a player keeps as reports."""

from msgspec import Struct

from midgard_contracts.events import AnyEvent
from midgard_contracts.values import Id
from midgard_contracts.views.base import EventTypes, PagedQuery, Query, View


class Report(Struct, frozen=True):
    """An event worth keeping, as this player may see it. `type` is the event's."""

    position: int
    at_ms: int
    type: str
    event: AnyEvent


class ReportsView(View, frozen=True):
    """Newest first."""

    reports: list[Report]
    next_offset: int | None
    next: str | None = None


class ReportsQuery(PagedQuery, frozen=True, tag="reports"):
    """`types` is a list of event types, with commas. `after` may also be a position."""

    before: Id | None = None
    types: EventTypes = ""


class WorkingStep(Struct, frozen=True):
    """A number in `result` is exact: a whole number or a fraction."""

    step: str
    working: str
    result: str


class ExplanationView(View, frozen=True):
    """A battle worked out again from what the viewer's report shows of it."""

    at_ms: int
    steps: list[WorkingStep]
    as_recorded: bool


class ExplanationQuery(Query, frozen=True, tag="battle_explanation"):
    position: Id
