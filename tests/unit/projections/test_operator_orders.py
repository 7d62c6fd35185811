"""What the readers of a log make of an erasure, a ban, a take-back and a new ruleset."""

import json
from contextlib import closing

import msgspec
import pytest

from midgard_contracts import views
from midgard_contracts.values import HOUR_MS
from midgard_contracts.visibility import Viewer
from midgard_projections.store.database import open_database
from midgard_projections.store.rows import terrain_of
from midgard_projections.views import map as maps
from midgard_projections.views.leaderboards import leaderboard_view
from midgard_projections.views.rankings import LEADERBOARDS
from midgard_projections.views.reports import reports_view
from midgard_services.infra.archive import write_archive
from midgard_services.projector.store import DATABASE_FILE
from tests.support.alliance_kit import clan
from tests.support.editions import edition_of, everything, rows
from tests.support.game_kit import Game
from tests.unit.operations.disputes.test_commands import RULES, ask, run


@pytest.fixture(scope="module")
def game():
    game = Game(**RULES)
    game.order({"type": "join_world"}, player=1, name="Astrid")
    ours = game.village(0, 10, player=1, units={"bondi": 40}, resources=300)
    theirs = game.village(3, 14, units={"bondi": 2}, resources=300)
    game.send(ours, "rename_village", name="Astrid's hall")
    game.refusal(1, "rename_village", village=theirs.id, name="Astrid was here")
    clan(game, ours)
    game.march(ours, "raid", theirs, bondi=20)
    game.land()
    game.land()
    game.admin("take_units", village=ours.id, units={"bondi": 3})
    game.admin("take_resources", village=ours.id, resources={"wood": 7})
    game.admin("ban_player", player=1)
    rules = msgspec.to_builtins(game.world.rules)
    rules["villages"]["bare_field_output"] += 50
    game.admin("activate_ruleset", ruleset=rules)
    game.advance(HOUR_MS)
    game.admin("erase_player", player=1)
    return game


@pytest.fixture(scope="module")
def archive(game, tmp_path_factory):
    path = tmp_path_factory.mktemp("erased") / "main.jsonl"
    write_archive(path, "main", game.lines)
    return path


def position_of(game, tag):
    return next(each.position for each in game.records if game.last(tag) in each.events)


def test_an_erased_player_is_anonymous_in_sql_and_in_every_stored_view(game, tmp_path):
    with closing(edition_of(game.lines, tmp_path)) as db:
        analysed = everything(db)
        assert rows(db, "SELECT name FROM players_at(0) WHERE player_id = 1") == [("Erased 1",)]
    with closing(open_database(tmp_path / DATABASE_FILE)) as db:
        shown = [maps.map_dump(db)]
        shown += (reports_view(db, Viewer(p), views.ReportsQuery()) for p in (1, 2))
        for at_ms in (None, 0):
            window = views.MapQuery(x=0, y=10, at_ms=at_ms)
            shown.append(maps.map_view(db, terrain_of(game.world), window))
            shown.append(maps.atlas_view(db, views.AtlasQuery(at_ms=at_ms)))
            for board in LEADERBOARDS:
                shown.append(leaderboard_view(db, views.LeaderboardQuery(board, at_ms=at_ms)))
    for text in (analysed, msgspec.json.encode(shown).decode()):
        assert ("Astrid" in text, "Erased 1" in text, "Player 2" in text) == (False, True, True)


def test_an_erased_player_is_anonymous_in_every_tool(game, archive):
    village, battle = game.world.site_at(0, 10).id, position_of(game, "battle_fought")
    for question in (
        ("history", "--player", 1),
        ("replay", "--at", battle),
        ("replay", "--at", battle, "--player", 1),
        ("replay", "--at", battle, "--village", village),
        ("explain", "--player", 1),
        ("explain", "--village", village),
        ("explain", "--battle", battle),
        ("whatif", "--without-player", 1),
    ):
        text = run(archive, *question) + run(archive, *question, "--json")
        assert ("Astrid" in text, "Erased 1" in text) == (False, True), question


def test_what_an_operator_takes_back_is_in_the_ledger(archive):
    assert "operator" in run(archive, "ledger")


def test_a_ruleset_that_is_tried_outlasts_a_later_activation(game, archive, tmp_path):
    original, activation = tmp_path / "rules.json", position_of(game, "ruleset_activated")
    original.write_text(json.dumps({"extends": "midgard", **RULES}))
    outcome = ask(archive, "whatif", "--ruleset", original)
    assert (outcome["activations_left_out"], outcome["left_out"]) == ([activation], 1)
    assert outcome["first_divergence"]["real"]["position"] == activation
    assert f"#{activation} is left out" in run(archive, "whatif", "--ruleset", original)
    assert ask(archive, "whatif", "--without-player", 2)["activations_left_out"] == []
