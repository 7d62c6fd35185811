"""What made a march, a village or a player what it is, back to the orders and who gave them."""

from collections import Counter, deque
from collections.abc import Iterator

from msgspec import Struct

from midgard_contracts.events.villages import UnitTrained
from midgard_contracts.records import Record
from midgard_services.operations.disputes.errors import DisputeError
from midgard_services.operations.disputes.mentions import Subject, concerns
from midgard_services.operations.disputes.moments import START, Moment
from midgard_services.operations.disputes.steps import Names, Origins, Step, step_of
from midgard_services.operations.disputes.timeline import Timeline
from midgard_services.operations.disputes.wording import quote, step_lines, table, who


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
    timeline: Timeline, subject: Subject, subject_id: int, until: Moment, limit: int
) -> Causes:
    timeline.require_within(until)
    origins, names = Origins(), timeline.names
    givers: Counter[tuple[int, str]] = Counter()
    first: list[tuple[Record, Record | None]] = []
    latest: deque[tuple[Record, Record | None]] = deque(maxlen=limit - 1)
    with timeline.at(START) as cursor:
        from_the_start = subject == "village" and subject_id in cursor.world.villages
        for record in cursor.play(until):
            origin = origins.follow(cursor.world, record)
            if _tells(record, subject) and concerns(record, subject, subject_id):
                order = (origin or record).order
                givers[(order.player, order.operator) if order else (0, "")] += 1
                (latest if first else first).append((record, origin))
    if not (first or from_the_start):
        raise DisputeError(f"No {subject} {subject_id} is on record by then. `history` lists ids.")
    steps = [step_of(record, names, origin) for record, origin in (*first, *latest)]
    influences = [
        Influence(player or None, names.get(player), operator or None, count)
        for (player, operator), count in givers.most_common()
    ]
    return Causes(subject, subject_id, influences, givers.total() - len(steps), steps)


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
