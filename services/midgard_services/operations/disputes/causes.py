"""What made a march, a village or a player what it is, back to the orders and who gave them."""

from collections import Counter
from collections.abc import Iterator
from typing import Final

from msgspec import Struct

from midgard_contracts.events.villages import UnitTrained
from midgard_contracts.events.world import WorldCreated
from midgard_contracts.fields import Meaning, find
from midgard_contracts.geometry import Grid
from midgard_contracts.history import Step
from midgard_contracts.records import Record
from midgard_contracts.visibility import Viewer
from midgard_services.infra.history.mentions import Subject, is_about
from midgard_services.infra.history.steps import OPERATOR, Names, step_for
from midgard_services.operations.disputes.errors import DisputeError
from midgard_services.operations.disputes.index import IndexedLog
from midgard_services.operations.disputes.moments import START, Moment
from midgard_services.operations.disputes.timeline import Period
from midgard_services.operations.disputes.wording import quote, step_lines, table, who

_OF_ORDERS: Final = ("arrival", "departure", "sighting", "training")


class Influence(Struct, frozen=True):
    """How many steps came of one player's or operator's orders, or with neither, of time alone."""

    player: int | None
    name: str | None
    operator: str | None
    steps: int


class Causes(Struct, frozen=True):
    """The first step, and the latest ones. `left_out` came between them."""

    subject: Subject
    id: int
    influences: list[Influence]
    left_out: int
    steps: list[Step]


def causes_of(
    log: IndexedLog,
    subject: Subject,
    subject_id: int,
    until: Moment,
    limit: int,
    viewer: Viewer = OPERATOR,
) -> Causes:
    log.require_within(until)
    records = [
        record
        for record in log.concerning(subject, subject_id, Period(START, until))
        if _tells(record, subject) and is_about(viewer, record, subject, subject_id)
    ]
    if not (records or (subject == "village" and _was_generated(log, subject_id))):
        raise DisputeError(f"No {subject} {subject_id} is on record by then. `history` lists ids.")
    origins = log.orders_that_made(filter(None, map(_made_by_an_order, records)))
    steps = [
        step
        for record in records
        if (step := step_for(viewer, record, log.names, origins.get(_made_by_an_order(record))))
    ]
    givers = Counter(
        (given.player, given.operator) if (given := s.origin or s.order) else (None, None)
        for s in steps
    )
    influences = [
        Influence(player, log.names.get(player or 0), operator, count)
        for (player, operator), count in givers.most_common()
    ]
    left_out = max(0, len(steps) - limit)
    return Causes(subject, subject_id, influences, left_out, steps[:1] + steps[1 + left_out :])


def _was_generated(log: IndexedLog, village: int) -> bool:
    created = next(log.read([1])).events[0]
    assert isinstance(created, WorldCreated)
    return village in (*created.npc_villages, Grid(created.ruleset.map.radius).tile(0, 0))


def _made_by_an_order(record: Record) -> int:
    """The job, batch or march that fell due, or 0. What befalls a village comes of no one order."""
    if record.due is None:
        return 0
    if record.due.kind == "build":
        return next((job for event in record.events for _, job in find(event, Meaning.JOB_ID)), 0)
    return record.due.subject if record.due.kind in _OF_ORDERS else 0


def _tells(record: Record, subject: Subject) -> bool:
    """A refusal changed nothing, though it may be why a march went on. A batch is one step."""
    if record.failure or subject == "march":
        return True
    is_midway = (
        record.due is not None
        and record.due.kind == "training"
        and all(event.left for event in record.events if isinstance(event, UnitTrained))
    )
    return bool(record.events) and not is_midway


def causes_lines(causes: Causes, names: Names) -> Iterator[str]:
    subject = who(causes.id, names) if causes.subject == "player" else causes.id
    if not causes.steps:
        yield f"Nothing has befallen {causes.subject} {subject} since the map was made."
        return
    yield f"Steps of {causes.subject} {subject}, by whose order they came about:"
    yield from table((_giver(each, names), f"{each.steps:,}") for each in causes.influences)
    yield ""
    for number, step in enumerate(causes.steps):
        yield from step_lines(step, names)
        if causes.left_out and not number:
            yield f"... {causes.left_out:,} steps are left out. Raise --limit, or move --at back."


def _giver(influence: Influence, names: Names) -> str:
    if influence.operator:
        return f"operator {quote(influence.operator)}"
    return who(influence.player, names) if influence.player else "time alone"
