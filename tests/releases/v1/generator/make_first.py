"""Writes first.jsonl.gz, a small scripted world in which a failure is planted and retried."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from midgard_services.archive import write_archive
from msgspec.structs import replace
from tests.clans import clan, enrol, sign
from tests.command_line import midgard
from tests.easy_hold import EASY, assault, barracks
from tests.kit import GROWN, wild_game
from tests.served import OPERATOR_TOKEN, Served, User

from midgard_contracts.values import DAY_MS, HOUR_MS

ARMY = {"berserker": 200, "bondi": 100, "raven": 10, "catapult": 10, "settler": 6}
SEAT = {
    "great_hall": 10,
    "warehouse": 10,
    "granary": 10,
    "barracks": 3,
    "residence": 10,
    "market": 10,
    **GROWN,
}


def make_peace(game, ours, ally):
    game.send(ours, "rename_village", name="Birka")
    game.send(ours, "upgrade_building", building="wall")
    game.send(ours, "train_units", unit="bondi", count=2)
    game.send(ally, "make_offer", gives={"wood": 100}, wants={"iron": 100})
    game.send(ours, "accept_offer", offer=next(iter(game.world.offers)))
    game.march(ours, "reinforce", ally, bondi=20)
    game.send(ours, "recall_march", march=game.march(ours, "reinforce", ally, bondi=1).id)
    game.send(ours, "claim_oasis", x=0, y=1, units={"berserker": 50})
    game.send(ours, "found_village", x=0, y=15, units={"settler": 3})
    game.advance(DAY_MS)
    game.send(ours, "withdraw_units", garrison=ours.abroad[0])
    game.send(ours, "release_oasis", x=0, y=1)


def make_friends(game, ours, ally, feeder):
    first, second = clan(game, ours), clan(game, ally)
    enrol(game, first, feeder, "thane")
    game.send(ours, "describe_alliance", description="We hold the north.")
    game.send(ours, "hand_over_lead", player=feeder.player)
    sign(game, first, second, "ally")
    return first


def make_war(game, ours, ally, foe, first):
    clan(game, foe)
    game.send(foe, "declare_war", alliance=first.id)
    aim = {"x": foe.x, "y": foe.y, "arrive_at_ms": game.world.now_ms + 9 * HOUR_MS}
    game.send(ours, "plan_attack", members=[{"village": ours.id, "units": {"bondi": 5}}], **aim)
    game.send(ours, "scout", units={"raven": 5}, **aim)
    game.march(ours, "attack", foe, bondi=60)
    game.advance(DAY_MS)
    game.strike(ours, "siege", foe, "market", catapult=10, berserker=900)
    game.strike(ours, "raid", game.world.site_at(1, 1), berserker=100)
    game.send(ally, "end_treaty", alliance=first.id)
    game.send(ours, "leave_alliance")
    game.send(foe, "dissolve_alliance")


def govern(game, ours, feeder):
    for _ in range(6):
        game.send(feeder, "send_resources", x=ours.x, y=ours.y, resources={"wood": 900})
        game.advance(5 * HOUR_MS)
    game.admin("ban_player", player=feeder.player, reason="Feeds player 1")
    game.refusal(feeder, "note_activity")
    game.admin("take_resources", village=ours.id, resources={"wood": 1_000}, reason="Was fed")
    rules = game.world.rules
    walls = replace(rules.combat, wall_bonus_percent=12)
    game.admin("activate_ruleset", ruleset=replace(rules, name="walls", combat=walls))
    game.send(ours, "upgrade_building", building="wall")
    game.engine.failures = {game.world.position + 1: "RuntimeError('planted')"}
    game.advance(DAY_MS)
    game.admin("retry_due", kind=game.world.parked[0].kind, subject=game.world.parked[0].subject)
    game.admin("erase_player", player=feeder.player)
    game.village(-9, -9, ours.player, units={"berserker": 900})
    for _ in range(5):
        game.send(ours, "note_activity")
        game.advance(DAY_MS)
    game.give(ours, resources=5_000)


def play_world():
    game = wild_game(holds=EASY, idle={"decay_from_day": 4, "npc_after_days": 7})
    ours, ally, foe, feeder = (
        game.give(game.village(x, y, **SEAT), units=army, resources=5_000)
        for x, y, army in ((0, 4, ARMY), (4, 6, None), (-5, 8, {"bondi": 40}), (2, 8, None))
    )
    alliance = make_friends(game, ours, ally, feeder)
    make_peace(game, ours, ally)
    make_war(game, ours, ally, foe, alliance)
    govern(game, ours, feeder)
    return game, ours


def run(*arguments):
    done = midgard(*arguments, MIDGARD_OPERATOR_TOKEN=OPERATOR_TOKEN)
    assert done.returncode == 0, done.stderr
    return done.stdout


def play_hold(server, village):
    reset = json.loads(run("admin", "reset-password", "Player 1", "--data", server.data, "--json"))
    login = {"name": reset["name"], "password": reset["password"]}
    jarl = User(server, server.http.post("/v1/tokens", json=login).json()["token"])
    server.operator.send("resume_world")
    hold = jarl.send("found_hold", village=village)["events"][-1]["hold"]
    assert jarl.post(barracks(hold)).is_success
    for stronghold in (1, 2):
        server.operator.send("step_hold", hold=hold, ticks=50)
        assert jarl.post(assault(hold, stronghold) | {"reward": 200}).is_success
        for _ in range(100):
            if jarl.view(f"/holds/{hold}")["picture"]["strongholds_left"] <= 2 - stronghold:
                break
            server.operator.send("step_hold", hold=hold, ticks=20)


def main(out):
    game, ours = play_world()
    with TemporaryDirectory() as folder:
        first, data = Path(folder, "first.jsonl"), Path(folder, "data")
        write_archive(first, "main", game.lines)
        run("restore", "--from", first, "--data", data)
        with Served(data) as server:
            play_hold(server, ours.id)
            print(run("export", "--data", data, "--out", out))


if __name__ == "__main__":
    main(sys.argv[1])
