"""A player's orders and refusals, and what befell them."""

from collections.abc import Iterator

from midgard_services.operations.disputes.mentions import concerns
from midgard_services.operations.disputes.steps import Step, step_of
from midgard_services.operations.disputes.timeline import Period, Timeline


def history_of(timeline: Timeline, player: int, period: Period) -> Iterator[Step]:
    with timeline.before(period) as cursor:
        for record in cursor.play(period.end):
            if concerns(record, "player", player):
                yield step_of(record, timeline.names)
