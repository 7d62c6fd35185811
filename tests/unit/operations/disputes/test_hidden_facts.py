"""Two rounds that differ only in what is hidden from someone must look the same to them."""

from contextlib import closing

import pytest

from midgard_contracts.views import StaffActionsQuery
from midgard_projections.store.database import open_database
from midgard_projections.store.writer import project
from midgard_projections.views.staff_actions import staff_actions_view
from midgard_services.infra.archive import write_archive
from tests.support.game_kit import FED, Game
from tests.unit.operations.disputes.test_commands import RULES, ask

pytestmark = pytest.mark.slow


def play(hidden):
    """The foe's garrison, ravens and army on the march all have `hidden` units."""
    game = Game(**RULES)
    game.ours = game.village(0, 10, units={"bondi": 1}, **FED)
    game.theirs = game.village(0, 12, **FED)
    game.give(game.theirs, units={"bondi": 3 * hidden})
    game.march(game.ours, "attack", game.theirs, bondi=1)
    game.land()
    game.battle = next(r for r in game.records if game.last("battle_fought") in r.events).position
    game.strike(game.theirs, "scout", game.ours, raven=hidden)
    game.attack = game.march(game.theirs, "attack", game.ours, bondi=hidden).id
    take = {"type": "take_units", "village": game.theirs.id, "units": {"bondi": hidden}}
    game.order(take | {"reason": "A bug"}, operator="Saga")
    return game


@pytest.fixture(scope="module")
def games():
    return play(hidden=70), play(hidden=90)


def test_a_player_is_told_nothing_of_hidden_garrisons_ravens_or_armies(
    games, tmp_path, monkeypatch
):
    monkeypatch.setenv("MIDGARD_CHECKPOINTS", str(tmp_path / "indexes"))
    archives, game = [tmp_path / "one", tmp_path / "other"], games[0]
    for archive, each in zip(archives, games, strict=True):
        write_archive(archive, "main", each.lines)
    for question in (
        ("history", "--player", game.ours.player),
        ("history", "--player", game.theirs.player),
        ("explain", "--village", game.ours.id),
        ("explain", "--village", game.theirs.id),
        ("explain", "--march", game.attack),
        ("explain", "--battle", game.battle),
    ):
        one, other = (ask(archive, *question) for archive in archives)
        assert one != other, question
        one, other = (ask(each, *question, "--as-player", game.ours.player) for each in archives)
        assert one == other, question
        assert "scout" not in str(one), question


def test_the_public_list_withholds_a_villages_inside_until_the_round_is_over(games, tmp_path):
    running, over = [], []
    for number, game in enumerate(games):
        project(game.lines, tmp_path / f"{number}.duckdb")
        with closing(open_database(tmp_path / f"{number}.duckdb")) as connection:
            running.append(staff_actions_view(connection, StaffActionsQuery(), False).actions)
            over.append(staff_actions_view(connection, StaffActionsQuery(), True).actions)
        assert game.world.seed not in repr(over)
    taken = running[0][-1]
    assert running[0] == running[1]
    assert (taken.operator, taken.type, taken.reason) == ("Saga", "take_units", "A bug")
    assert (taken.withheld, over[0][-1].details["units"]) == (["units"], {"bondi": 70})
