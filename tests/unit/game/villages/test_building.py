"""The build queue."""

import pytest

from midgard_contracts.values import HOUR_MS, Resources
from tests.support.game_kit import bare_game

NEEDS = {
    "wall": {"great_hall": 3},
    "market": {"great_hall": 3},
    "barracks": {"great_hall": 5},
    "stable": {"great_hall": 7, "barracks": 3},
    "workshop": {"great_hall": 10, "barracks": 5},
    "residence": {"great_hall": 10},
    "sawmill": {"great_hall": 5, "woodcutter": 10},
    "brickyard": {"great_hall": 5, "clay_pit": 10},
    "foundry": {"great_hall": 5, "iron_mine": 10},
    "mill": {"great_hall": 5, "farm": 10},
    "hero_mansion": {"great_hall": 3},
}


@pytest.fixture
def game():
    return bare_game()


@pytest.mark.parametrize("building", NEEDS)
def test_a_building_has_its_needs(building):
    game = bare_game("classic" if building == "hero_mansion" else "midgard")
    village = game.village(0, 10, resources=700)
    for needed, level in NEEDS[building].items():
        game.give(village, **NEEDS[building] | {needed: level - 1})
        assert (
            game.refusal(village, "upgrade_building", building=building) == "requirements_not_met"
        )

    game.send(game.give(village, **NEEDS[building]), "upgrade_building", building=building)
    game.advance(HOUR_MS)
    assert village.level(building) == 1


def test_jobs_are_paid_when_ordered_and_run_one_at_a_time(game):
    village = game.village(0, 10)
    for _ in range(2):
        game.send(village, "upgrade_building", building="woodcutter", index=2)
    assert game.stock(village) == Resources(395, 240, 370, 345)

    for at_ms, level in ((174_599, 0), (174_600, 1), (445_229, 1), (445_230, 2)):
        game.advance_to(at_ms)
        assert village.buildings["woodcutter"] == [0, 0, level, 0]


def test_a_jobs_time_is_fixed_when_it_starts(game):
    village = game.village(0, 10)
    game.send(village, "upgrade_building", building="woodcutter")
    game.send(village, "upgrade_building", building="farm")
    game.give(village, great_hall=10)
    game.advance(HOUR_MS)
    assert [job.done_ms for job in game.events("build_started")] == [174_600, 174_600 + 105_000]


def test_a_job_adds_one_level_to_what_then_stands(game):
    village = game.village(0, 10)
    game.send(village, "upgrade_building", building="farm")
    game.give(village, farm=6)
    game.advance(HOUR_MS)
    assert village.level("farm") == 7


def test_needs_count_only_finished_levels(game):
    village = game.village(0, 10, great_hall=2)
    game.send(village, "upgrade_building", building="great_hall")
    assert game.refusal(village, "upgrade_building", building="wall") == "requirements_not_met"


def test_the_queue_holds_five_jobs(game):
    village = game.village(0, 10, resources=700)
    for index in range(5):
        game.send(village, "upgrade_building", building="farm", index=index)
    assert game.refusal(village, "upgrade_building", building="farm", index=5) == "queue_full"


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"building": "farm"}, "max_level"),
        ({"building": "farm", "index": 1}, "not_enough_resources"),
        ({"building": "warehouse", "index": 2}, "invalid_command"),
        ({"building": "great_hall", "index": 1}, "invalid_command"),
        ({"building": "hero_mansion"}, "invalid_command"),
    ],
)
def test_what_cannot_be_built(game, fields, code):
    assert game.refusal(game.village(0, 10, farm=[10, 9]), "upgrade_building", **fields) == code


def test_cancelling_refunds_four_fifths_and_takes_later_jobs_on_that_building(game):
    village = game.village(0, 10)
    for building in ("woodcutter", "farm", "woodcutter"):
        game.send(village, "upgrade_building", building=building)
    game.advance(1_000)

    game.send(village, "cancel_build", job=village.jobs[0].id)

    assert [(job.building, job.done_ms) for job in village.jobs] == [("farm", 1_000 + 145_500)]
    assert game.stock(village) == Resources(325 + 84, 150 + 208, 300 + 104, 325 + 124)


def test_nobody_commands_anothers_village(game):
    ours, theirs = game.join(), game.join()
    assert game.refusal(ours, "upgrade_building", village=theirs.id, building="farm") == "forbidden"
    assert game.refusal(ours, "rename_village", village=theirs.id, name="Mine") == "forbidden"
