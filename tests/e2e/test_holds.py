"""Holds through the gateway of a real server, on a manual clock."""

import json
import os
import signal
from itertools import count

import msgspec
import pytest
from websockets.exceptions import ConnectionClosedOK, InvalidStatus
from websockets.sync.client import connect

from midgard_contracts.holds.answers import AnyHoldFrame, PictureFrame
from midgard_contracts.holds.pictures import apply_changes
from midgard_contracts.holds.views import Picture
from midgard_contracts.values import HOUR_MS
from tests.support.command_line import midgard
from tests.support.easy_hold import EASY, MIDDLE, assault, barracks
from tests.support.game_kit import bare
from tests.support.served import WAIT_S, Served

_names = (f"Jarl {number}" for number in count())


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("holds")
    (folder / "rules.json").write_text(json.dumps({"extends": "midgard", **bare(), "holds": EASY}))
    with Served(folder / "data", "--ruleset", folder / "rules.json") as served:
        yield served


@pytest.fixture
def jarl(server):
    """A player with a new `hold`."""
    user = server.player(next(_names))
    for building, level in (("great_hall", 3), ("warehouse", 10), ("granary", 10)):
        server.operator.send("set_building", village=user.village, building=building, level=level)
    user.hold = user.send("found_hold", village=user.village)["events"][-1]["hold"]
    return user


def seen(user):
    return user.view(f"/holds/{user.hold}")


def watch(server, user, hold):
    ticket = user.post(None, path="/stream-tickets").json()["ticket"]
    address = server.address.replace("http", "ws", 1)
    return connect(f"{address}{server.world}/holds/{hold}/stream?ticket={ticket}", proxy=None)


def next_frame(socket):
    return msgspec.json.decode(socket.recv(WAIT_S), type=AnyHoldFrame)


def test_a_new_hold_is_listed_and_shown_to_its_owner_alone(server, jarl):
    stranger = server.player(next(_names))

    assert [(h["id"], h["ending"]) for h in jarl.view("/holds")["holds"]] == [(jarl.hold, None)]
    assert (seen(jarl)["picture"]["tick"], seen(jarl)["picture"]["gold"]) == (0, 1_000)
    assert "seed" not in jarl.get(f"/holds/{jarl.hold}").text
    assert server.operator.view(f"/holds/{jarl.hold}")["player_id"] == jarl.id
    assert stranger.view("/holds")["holds"] == []
    assert stranger.get(f"/holds/{jarl.hold}").status_code == 404
    assert stranger.post(barracks(jarl.hold)).status_code == 404
    assert server.public.post(barracks(jarl.hold)).status_code == 401
    assert server.operator.post(barracks(jarl.hold)).status_code == 403
    assert jarl.post({"type": "step_hold", "hold": jarl.hold, "ticks": 1}).status_code == 403
    with pytest.raises(InvalidStatus, match="404"):
        watch(server, stranger, jarl.hold)


def test_a_refusal_is_clear_and_costs_nothing(jarl):
    fogged = {"type": "post_bounty", "hold": jarl.hold, "kind": "kill", "target": 999}
    too_dear = assault(jarl.hold, 1) | {"reward": 1_001}
    before = seen(jarl)["state_hash"]

    answers = [jarl.post(each) for each in (barracks(jarl.hold, MIDDLE), too_dear, fogged)]
    dry_run = jarl.view(f"/holds/{jarl.hold}/placement", kind="barracks", x=MIDDLE, y=MIDDLE)

    assert [answer.status_code for answer in answers] == [409] * 3
    assert all(answer.json()["position"] and answer.json()["detail"] for answer in answers)
    assert (dry_run["valid"], dry_run["detail"]) == (False, answers[0].json()["detail"])
    assert seen(jarl)["state_hash"] == before


def test_lists_and_keys_work_as_for_any_command(jarl):
    both = [barracks(jarl.hold), barracks(jarl.hold)]

    first = jarl.post(both, key="k")

    assert [each.get("status") for each in first.json()] == [None, 409]
    assert jarl.post(both, key="k").json() == first.json()
    assert jarl.post(both[0], key="k").json()["code"] == "key_reused"
    assert seen(jarl)["picture"]["gold"] == 850
    assert jarl.post([both[0], barracks(jarl.hold + 1)]).json()["code"] == "invalid_command"


def test_nothing_happens_while_the_world_is_paused(server, jarl):
    server.operator.send("pause_world")
    step = server.operator.post({"type": "step_hold", "hold": jarl.hold, "ticks": 1})
    placing = jarl.post(barracks(jarl.hold))
    server.operator.send("resume_world")

    assert step.json()["code"] == placing.json()["code"] == "world_paused"
    assert jarl.post(barracks(jarl.hold)).status_code == 200


def test_a_command_in_a_hold_keeps_its_player_active(server, jarl):
    now_ms = server.operator.send("advance_clock", ms=2 * HOUR_MS)["at_ms"]

    assert jarl.post(barracks(jarl.hold)).status_code == 200

    server.operator.send("advance_clock", ms=1)
    assert jarl.view("/me")["active_ms"] == now_ms


def test_a_watched_game_outlives_kill_9_and_pays_each_tribute_once(server, jarl, tmp_path):
    stock = jarl.view(f"/villages/{jarl.village}")["stock"]

    def step(ticks):
        return server.operator.send("step_hold", hold=jarl.hold, ticks=ticks)

    with watch(server, jarl, jarl.hold) as socket:
        picture = next_frame(socket).picture
        placed = jarl.post(barracks(jarl.hold), key="barracks").json()
        step(50)
        assert jarl.post(assault(jarl.hold, 1)).status_code == 200
        choices = jarl.view(f"/holds/{jarl.hold}/choices")["choices"]
        assert [len(choice["pulls"]) for choice in choices] == [1, 1, 1]
        while seen(jarl)["picture"]["strongholds_left"] == 2:
            step(5)
        before = seen(jarl)
        while picture.tick < before["picture"]["tick"]:
            picture = apply_changes(picture, next_frame(socket).changes)
        assert picture == msgspec.convert(before["picture"], Picture)

        opened = len(server.entries("commands_open", service="holds"))
        os.kill(server.pid_of("holds"), signal.SIGKILL)
        server.wait_for("commands_open", opened + 1, service="holds")

        assert next_frame(socket) == PictureFrame(running=False, picture=picture)
        assert seen(jarl)["state_hash"] == before["state_hash"]
        assert jarl.post(barracks(jarl.hold), key="barracks").json() == placed

        assert jarl.post(assault(jarl.hold, picture.strongholds[0].id)).status_code == 200
        assert step(3_000)["events"][-1]["type"] == "hold_won"
        assert [next_frame(socket).changes.status for _ in range(2)] == [None, "won"]
        with pytest.raises(ConnectionClosedOK):
            socket.recv(WAIT_S)

    server.position = seen(jarl)["position"]
    paid = jarl.view(f"/villages/{jarl.village}")["stock"]
    assert {name: paid[name] - stock[name] for name in stock} == dict.fromkeys(stock, 600)
    assert [(h["tributes"], h["ending"]) for h in jarl.view("/holds")["holds"]] == [(2, "won")]
    assert jarl.post(barracks(jarl.hold)).json()["code"] == "hold_over"

    archive = tmp_path / "world.jsonl"
    assert midgard("export", "--data", server.data, "--out", archive).returncode == 0
    audit = midgard("audit", "--log", archive, "--json")
    assert audit.returncode == 0, audit.stdout
    assert json.loads(audit.stdout)["holds"] == len(server.operator.view("/holds")["holds"])
    assert before["state_hash"] in archive.read_text()
    assert [row["score"] for row in jarl.view("/leaderboards/holds")["rows"][:1]] == [2]
