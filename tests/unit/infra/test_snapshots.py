"""The loader that every reader of a world's log shares."""

import pytest
from structlog.testing import capture_logs

from midgard_contracts.state.snapshot import encode_snapshot, pack
from midgard_services.infra.bus import BusError
from midgard_services.infra.snapshots import load_snapshot
from tests.support.game_kit import Game, bare


class LogOf:
    def __init__(self, game):
        self.head = game.world.head

    async def contains(self, head):
        return head == self.head


async def reading(outcome):
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


async def test_a_snapshot_is_loaded_only_for_the_log_that_it_came_from():
    game, other = Game(**bare()), Game(seed=2, **bare())
    stored = pack(encode_snapshot(game.world, b"keys"))
    world, extra = await load_snapshot(reading(stored), LogOf(game))
    assert (world.head, extra) == (game.world.head, b"keys")
    assert await load_snapshot(reading(stored), LogOf(other)) is None


@pytest.mark.parametrize(
    ("outcome", "warnings"), [(None, 0), (b"damaged", 1), (BusError("away"), 1), (OSError(), 1)]
)
async def test_one_that_is_missing_or_unreadable_is_skipped(outcome, warnings):
    with capture_logs() as logged:
        assert await load_snapshot(reading(outcome), LogOf(Game(**bare()))) is None
    assert [entry["event"] for entry in logged] == ["snapshot_ignored"] * warnings
