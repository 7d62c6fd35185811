"""A cause whose rule raises is recorded as failed, with no effect, and the world goes on."""

import pytest

from midgard_contracts.evolve import fold
from midgard_contracts.records import Due
from midgard_contracts.state.digest import state_digest
from midgard_contracts.values import HOUR_MS, Resources
from midgard_services.game.engine import Engine, SpoiledError
from midgard_services.game.villages import building
from tests.support.game_kit import bare_game


def broken(*_):
    raise ZeroDivisionError("a bug")


def folded(records):
    world = None
    for record in records:
        world = fold(world, record)
    return world


def reload(game, spoiled):
    game.world = folded(game.records)
    game.engine = Engine(game.world, {spoiled.position: spoiled.failure})


def test_an_order_that_raises_halfway_is_not_half_applied(monkeypatch):
    game = bare_game()
    village = game.join()
    monkeypatch.setattr(building, "build_ms", broken)
    with pytest.raises(SpoiledError) as spoiled:
        game.ask(village, "upgrade_building", building="farm")

    reload(game, spoiled.value)
    record = game.ask(village, "upgrade_building", building="farm")

    assert (record.position, record.failure) == (3, "ZeroDivisionError('a bug')")
    assert game.stock(game.world.villages[village.id]) == Resources.each(750)


def test_a_due_thing_that_raises_is_parked(monkeypatch):
    game = bare_game()
    village = game.join()
    game.send(village, "upgrade_building", building="farm")
    monkeypatch.setattr(building, "set_level", broken)
    with pytest.raises(SpoiledError) as spoiled:
        game.advance(HOUR_MS)

    reload(game, spoiled.value)
    game.advance(HOUR_MS)

    assert game.world.now_ms == HOUR_MS
    assert game.world.parked == folded(game.records).parked == [Due("build", village.id)]
    assert state_digest(folded(game.records)) == state_digest(game.world)


def test_time_never_runs_backwards_after_a_failed_step_of_the_clock():
    game = bare_game()
    game.engine.failures = {2: "a bug"}
    game.advance(HOUR_MS)
    game.advance(1)
    assert [record.at_ms for record in game.records] == [0, HOUR_MS, HOUR_MS + 1]
    assert folded(game.records).clock == game.world.clock
