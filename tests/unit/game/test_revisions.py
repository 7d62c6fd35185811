"""Moving a world from one revision of the rules to the next."""

from functools import reduce
from types import SimpleNamespace

import pytest

from midgard_contracts.events.villages import VillageRenamed
from midgard_contracts.events.world import RoundWon
from midgard_contracts.evolve import evolve, fold
from midgard_contracts.revisions import RULES_REVISION
from midgard_contracts.state.digest import state_digest
from midgard_services.game import rulebook
from midgard_services.game.villages.domain import DOMAIN
from tests.support.game_kit import bare_game

A_CHANGE = SimpleNamespace(revision=RULES_REVISION)


def test_a_new_world_has_every_change_and_needs_no_move():
    game = bare_game()
    assert game.world.has(A_CHANGE)
    assert game.revise() == []


def test_an_older_world_has_a_change_from_its_move_on():
    game = bare_game(revision=1)
    assert not game.world.has(A_CHANGE)
    game.revise()
    assert game.world.has(A_CHANGE)
    assert game.last("rules_revised").revision == RULES_REVISION


@pytest.mark.parametrize("stop", ["paused", "won"])
def test_a_world_that_stands_still_moves_too_and_stays_as_it_was(stop):
    game = bare_game(revision=1, clock="wall")
    game.send(game.join(), "upgrade_building", building="farm")
    if stop == "paused":
        game.admin("pause_world")
    else:
        evolve(game.world, RoundWon(1))
    clock, now_ms = game.world.clock, game.world.now_ms

    [record] = game.revise()

    assert (record.refusal, game.world.rules_revision) == (None, RULES_REVISION)
    assert (game.world.clock, game.world.now_ms) == (clock, now_ms)


def test_a_move_shifts_no_later_id_or_place():
    moved, unmoved = bare_game(revision=1), bare_game(revision=1)
    moved.revise()
    ours, theirs = moved.join(), unmoved.join()
    assert (ours.id, ours.x, ours.y) == (theirs.id, theirs.x, theirs.y)


def test_a_migration_runs_once_and_is_on_record(monkeypatch):
    def rename_all(world):
        assert world.has(A_CHANGE)
        for village in world.players[1].villages:
            yield VillageRenamed(village, "New Birka")

    monkeypatch.setattr(rulebook, "changes_between", lambda old, new: ["renaming"])
    monkeypatch.setitem(DOMAIN.migrations, "renaming", rename_all)
    game = bare_game(revision=1)
    village = game.join()

    [record] = game.revise() + game.revise()

    assert VillageRenamed(village.id, "New Birka") in record.events
    assert village.name == "New Birka"
    assert state_digest(reduce(fold, game.records, None)) == state_digest(game.world)
