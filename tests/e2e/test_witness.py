"""A round as its witness sees it: a new key, a dead disk, a restore, and the published archive."""

import json

from tests.support.command_line import midgard, start
from tests.support.easy_hold import EASY, barracks
from tests.support.game_kit import bare
from tests.support.served import OPERATOR_TOKEN, Served


def run(*arguments, code=0, token=OPERATOR_TOKEN):
    done = midgard(*arguments, MIDGARD_OPERATOR_TOKEN=token)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_a_witness_follows_a_round_and_verifies_its_archive(tmp_path):
    data, new_data, backup, seen = (tmp_path / name for name in ("data", "new", "backup", "seen"))
    archive, receipts, rules = (tmp_path / name for name in ("round.gz", "receipts", "rules.json"))
    rules.write_text(json.dumps({"extends": "midgard", **bare(), "holds": EASY}))
    with Served(data, "--ruleset", rules) as server:
        astrid, order = server.player("Astrid"), server.operator.send
        for building, level in (("great_hall", 3), ("warehouse", 10), ("granary", 10)):
            order("set_building", village=astrid.village, building=building, level=level)
        kept = [astrid.send("found_hold", village=astrid.village)]
        hold = kept[0]["events"][-1]["hold"]
        kept += [astrid.post(command).json() for command in (barracks(hold), barracks(hold))]
        assert [each.get("status") for each in kept] == [None, None, 409]
        receipts.write_text("".join(f"{json.dumps(each)}\n" for each in kept))
        saga = run("admin", "token", "issue", "Saga", "--role", "operator", "--data", data).strip()

        with start("witness", server.address, "--state", seen, "--every", 1, "--json") as following:
            try:
                first = json.loads(next(following.stdout))
                key = run("admin", "rotate-key", "--data", data).split()[6]
                findings = map(json.loads, following.stdout)
                assert next(each for each in findings if each["key"] == key)["notes"]
            finally:
                following.terminate()
        assert (first["verdict"], first["key"] != key) == ("consistent", True)

        cut = order("advance_clock", ms=60_000)["position"]
        order("advance_clock", ms=60_000)
        order("end_round", winner=astrid.id)
        assert "Consistent" in run("witness", server.address, "--state", seen, "--once")
        copied = json.loads(run("backup", "--data", data, "--to", backup, "--json"))
        last = copied["worlds"][0]["position"]

    why = ["--until", "day 0 00:01:30", "--reason", "A bug won the round"]
    run("restore", "--from", backup, "--data", new_data, *why, token=saga)
    with Served(new_data) as server:
        server.position = cut + 1
        *_, token, rotation, _, restore = server.public.view("/staff-actions")["actions"]
        assert (token["operator"], token["details"]) == (
            "operator",
            {"holder": "Saga", "role": "operator"},
        )
        assert (rotation["type"], rotation["details"]) == ("note_log_key", {"key": key})
        assert (restore["position"], restore["operator"], restore["reason"]) == (
            cut + 1,
            "Saga",
            "A bug won the round",
        )
        assert restore["details"] == {"epoch": 2, "dropped": last - cut}
        told = run("witness", server.address, "--state", seen, "--once", code=1)
        assert all(part in told for part in ("declared restore", "Saga", "A bug won the round"))
        assert server.http.get(f"{server.world}/log/key").text == key

        assert "not over" in run("publish", "--data", new_data, "--out", archive, code=2)
        assert not archive.exists()
        server.operator.send("end_round")
        run("publish", "--data", new_data, "--out", archive)

    checked = run("verify", "--log", archive, "--receipts", receipts)
    assert (checked.startswith("Sound"), "Receipts that match: 3" in checked) == (True, True)
    checked = run("verify", "--log", archive, "--witness", seen, code=3)
    assert "in epoch 1 was dropped by the restore" in checked
    assert "Cannot read" in run("witness", server.address, "--state", seen, "--once", code=2)
