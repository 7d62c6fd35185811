"""The holds service sees the world as the resolver does."""

import pytest

from midgard_contracts.chain import ChainError
from midgard_contracts.evolve import fold
from midgard_contracts.state.digest import state_digest
from midgard_contracts.values import HOUR_MS
from midgard_services.holds.service.world_follower import WorldFollower
from tests.support.game_kit import Game, bare


class ListedLog:
    def __init__(self, lines):
        self.lines = lines

    async def follow(self, after):
        yield self.lines[after:]


@pytest.fixture
def game():
    game = Game(**bare())
    game.send(1, "join_world")
    game.advance(HOUR_MS)
    return game


async def test_it_reaches_the_resolvers_state_and_reports_the_clock(game):
    follower, changes = WorldFollower(ListedLog(game.lines), fold(None, game.records[0])), []
    await follower.follow(changes.append)
    assert state_digest(follower.world) == state_digest(game.world)
    assert changes == [None]


async def test_it_stops_at_a_record_that_was_altered(game):
    lines = [line.replace(b"Player 1", b"Player 2") for line in game.lines]
    follower = WorldFollower(ListedLog(lines), fold(None, game.records[0]))
    with pytest.raises(ChainError, match="expected the hash"):
        await follower.follow([].append)
    assert follower.world.position == 1
