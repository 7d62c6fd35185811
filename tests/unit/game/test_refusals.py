"""Every refusal says what would have been needed."""

import ast
from pathlib import Path
from types import SimpleNamespace

import pytest

import midgard_services
from midgard_contracts.values import HOUR_MS
from tests.support.game_kit import GROWN, wild_game

DOMAINS = ("kernel", "villages", "movements", "map", "combat")
BONDI, WOOD = {"bondi": 1}, {"wood": 1}
FOE = {"x": 9, "y": 0, "units": BONDI}
LIMITS = {
    "villages": {"build_queue": 1},
    "marches": {"most_per_village": 5},
    "units": {"berserker": {"most_per_player": 1}},
}


def aim(x, y):
    return {"x": x, "y": y, "units": BONDI}


def after(*steps):
    """The last command is refused, once those before it have been accepted."""

    def refuse(scene):
        for step in steps[:-1]:
            if isinstance(step, int):
                scene.game.advance(step)
            else:
                scene.game.send(scene.ours, step[0], **step[1])
        return scene.game.needs(scene.ours, steps[-1][0], **steps[-1][1])

    return refuse


def late_recall(scene):
    march = scene.game.march(scene.ours, "attack", scene.theirs, **BONDI)
    scene.game.advance(90_001)
    return scene.game.needs(scene.ours, "recall_march", march=march.id)


def slow_chase(scene):
    game, needs = scene.game, scene.game.world.rules.settling.needs
    game.give(scene.theirs, units={"settler": 3}, **needs)
    party = game.march(scene.theirs, "found_village", SimpleNamespace(x=10, y=0), settler=3)
    return game.needs(scene.ours, "intercept", march=party.id, units=BONDI)


def no_slot(scene):
    scene.game.give(scene.ours, great_hall=4)
    return scene.game.needs(scene.ours, "claim_oasis", **aim(1, 0))


def no_hero(scene):
    game = wild_game("classic")
    return game.needs(game.village(3, 0, units=BONDI), "claim_oasis", **aim(1, 0))


def small_target(scene):
    scene.game.village(9, 9)
    return scene.game.needs(scene.ours, "attack", **aim(9, 9))


RAID, WALL = ("raid", FOE), ("upgrade_building", {"building": "wall"})
CASES = {
    "already_joined": (after(("join_world", {})), "Read `me`"),
    "attack_cooldown": (after(RAID, RAID), "day 0 01:00:00"),
    "cannot_intercept": (slow_chase, "Send faster or nearer ones"),
    "cannot_recall": (late_recall, "first 90 seconds"),
    "forbidden": (
        lambda s: s.game.needs(s.ours, "cancel_build", village=s.theirs.id, job=1),
        "one of your own",
    ),
    "hero_required": (no_hero, "needs the hero"),
    "invalid_command": (after(("attack", aim(31, 0))), "`x` must be from -30 to 30"),
    "invalid_offer": (after(("make_offer", {"gives": WOOD, "wants": WOOD})), "1:3 and 3:1"),
    "invalid_target": (after(("attack", aim(8, 8))), "a village or an oasis"),
    "max_level": (after(("upgrade_building", {"building": "farm"})), "another building"),
    "nearer_oasis": (after(("claim_oasis", aim(0, 1))), "at 1,0 is nearer"),
    "no_oasis_slot": (no_slot, "great_hall gives one at each of the levels 5, 8, 10"),
    "not_allied": (after(("reinforce", FOE)), "have to be your ally"),
    "not_enough_merchants": (
        after(("send_resources", {"x": 9, "y": 0, "resources": {"wood": 1_001}})),
        "Needs 3 merchants",
    ),
    "not_enough_resources": (
        after(("train_units", {"unit": "bondi", "count": 13})),
        "short of 35 wood",
    ),
    "not_enough_units": (
        after(("raid", FOE | {"units": {"bondi": 10}})),
        "Needs 10 bondi; there are 9",
    ),
    "not_found": (after(("accept_offer", {"offer": 1})), "Name one that is open"),
    "out_of_reach": (
        lambda s: s.game.needs(s.game.give(s.theirs, units=BONDI), "claim_oasis", **aim(1, 0)),
        "within 7 fields",
    ),
    "queue_full": (after(WALL, WALL), "Wait for one to finish"),
    "raid_limit": (after(*(RAID, HOUR_MS) * 3, RAID), "day 1 00:00:00"),
    "requirements_not_met": (
        after(("upgrade_building", {"building": "stable"})),
        "great_hall at level 7",
    ),
    "target_protected": (small_target, "until their population is 50"),
    "too_many_marches": (after(*[("raid", aim(2, 0))] * 6), "may have 5 marches out"),
    "unit_limit": (
        after(("train_units", {"unit": "berserker", "count": 2})),
        "may have 1 berserker",
    ),
    "yggdrasil_locked": (after(("attack", aim(0, 0))), "until day 90"),
}
# These need a full map, an alliance, a vacation or the like, and are tested with those.
ELSEWHERE = {
    *("world_full", "treaty_forbids", "push_limit", "too_many_lists"),
    *("registration_closed", "invalid_invitation"),
    *("on_vacation", "vacation_limit", "already_pending"),
}


@pytest.mark.parametrize("code", CASES)
def test_a_refusal_says_what_is_needed(code):
    game = wild_game(**LIMITS)
    buildings = {"great_hall": 5, "barracks": 3, "market": 1} | GROWN
    ours = game.village(3, 0, units={"bondi": 9}, resources=700, **buildings)
    scene = SimpleNamespace(game=game, ours=ours, theirs=game.village(9, 0, **GROWN))
    refuse, needed = CASES[code]
    said = refuse(scene)
    assert said.startswith(f"{code}: ")
    assert needed in said


def test_no_code_is_left_out():
    root = Path(midgard_services.__file__).with_name("game")
    trees = (
        ast.parse(file.read_bytes()) for name in DOMAINS for file in (root / name).glob("*.py")
    )
    calls = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call))
    codes = {call.args[0].value for call in calls if ast.unparse(call.func) == "RefusedError"}
    assert codes == CASES.keys() | ELSEWHERE
