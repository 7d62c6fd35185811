"""Whatever players send, no rule raises, no unit is made or lost, and the log gives the state."""

from collections import Counter
from functools import reduce
from random import Random

import pytest

from midgard_contracts.evolve import fold
from midgard_contracts.state.digest import state_digest
from midgard_contracts.state.snapshot import decode_snapshot, encode_snapshot
from midgard_contracts.values import HOUR_MS
from tests.kit import bare_game

ARMY = {"bondi": 300, "skjaldmaer": 200, "ulfhednar": 100, "ram": 20, "raven": 5}
GROWN = {"farm": [10] * 6, "barracks": 5, "stable": 1, "great_hall": 7, "wall": 2}


def act(game, villages, dice):
    village, target = dice.choice(villages), dice.choice(villages)
    units = {kind: dice.randint(1, ARMY[kind] // 4) for kind in dice.sample(list(ARMY), 2)}
    march = {"x": target.x, "y": target.y, "units": units}

    def one_of(ids):
        return dice.choice(list(ids) or [1])

    commands = {
        "attack": march,
        "raid": march,
        "reinforce": march,
        "recall_march": {"march": one_of(village.marches)},
        "withdraw_units": {"garrison": one_of(village.abroad)},
        "train_units": {"unit": one_of(ARMY), "count": dice.randint(1, 3)},
        "upgrade_building": {"building": one_of(game.world.rules.buildings)},
        "cancel_build": {"job": one_of(job.id for job in village.jobs)},
    }
    type_ = one_of(commands)
    game.ask(village, type_, **commands[type_])
    if dice.random() < 0.2:
        game.advance(dice.choice((1, 30_000, HOUR_MS)))


@pytest.fixture(scope="module", params=["midgard", "classic"])
def game(request):
    game, dice, villages = bare_game(request.param), Random(1), []
    for x in range(3):
        first = game.village(x, 10, units=ARMY, **GROWN)
        villages += [first, game.village(x, 12, first.player, units=ARMY, **GROWN)]
    for _ in range(800):
        act(game, villages, dice)
    for tag in ("battle_fought", "garrison_ended", "unit_trained", "build_ended"):
        assert game.events(tag), tag
    return game


def test_every_unit_was_granted_or_trained_and_is_alive_or_fell_in_a_battle(game):
    world = game.world
    made = Counter({kind: 6 * count for kind, count in ARMY.items()})
    kinds = {batch.batch: batch.unit for batch in game.events("training_queued")}
    made.update(kinds[trained.batch] for trained in game.events("unit_trained"))

    found = Counter()
    for table in (world.villages, world.marches, world.garrisons):
        for stack in table.values():
            found.update(stack.units if stack.player else {})
    for battle in game.events("battle_fought"):
        for force in (battle.attacker, *battle.defenders):
            found.update(Counter(force.units) - Counter(force.survivors))
    assert found == made


def test_a_snapshot_halfway_and_the_rest_of_the_log_give_the_same_state(game):
    half = len(game.records) // 2
    restored, _ = decode_snapshot(encode_snapshot(reduce(fold, game.records[:half], None)))
    assert state_digest(reduce(fold, game.records[half:], restored)) == state_digest(game.world)
