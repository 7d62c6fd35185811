"""A player's orders and refusals, and what befell them."""

from collections.abc import Iterator

from midgard_contracts.history import Step
from midgard_contracts.visibility import Viewer
from midgard_services.infra.history.mentions import is_about
from midgard_services.infra.history.steps import OPERATOR, step_for
from midgard_services.operations.disputes.index import IndexedLog
from midgard_services.operations.disputes.timeline import Period


def history_of(
    log: IndexedLog, player: int, period: Period, viewer: Viewer = OPERATOR
) -> Iterator[Step]:
    for record in log.concerning("player", player, period):
        if (step := step_for(viewer, record, log.names)) and is_about(
            viewer, record, "player", player
        ):
            yield step
