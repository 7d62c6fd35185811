"""An operator's day on a real server: orders, accounts, a backup, a dead disk and a restore."""

import json
import shutil
import sqlite3
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from midgard_services.operations.backup.generation import BackupError
from midgard_services.operations.backup.restoring import verify
from midgard_services.operations.backup.saved import find_worlds
from tests.support.command_line import midgard, start
from tests.support.easy_hold import EASY, barracks
from tests.support.game_kit import bare
from tests.support.served import OPERATOR_TOKEN, PASSWORD, Served


def answer(*arguments, token=OPERATOR_TOKEN):
    done = midgard(*arguments, "--json", MIDGARD_OPERATOR_TOKEN=token)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def log_in(server, name, password=PASSWORD):
    return server.http.post("/v1/tokens", json={"name": name, "password": password})


@pytest.fixture(scope="module")
def lost(tmp_path_factory):
    """What was known of a world before its server was killed and its data folder deleted."""
    folder = tmp_path_factory.mktemp("lost")
    data, backup = folder / "data", folder / "backup"
    (folder / "rules.json").write_text(json.dumps({"extends": "midgard", **bare(), "holds": EASY}))
    with (
        Served(data, "--ruleset", folder / "rules.json") as server,
        start("backup", "--data", data, "--to", backup, "--follow", "--json") as follower,
    ):
        try:
            statuses = map(json.loads, follower.stdout)
            astrid, loki, order = (
                server.player("Astrid"),
                server.player("Loki"),
                server.operator.send,
            )
            for building, level in (("great_hall", 3), ("warehouse", 10), ("granary", 10)):
                order("set_building", village=astrid.village, building=building, level=level)
            hold = astrid.send("found_hold", village=astrid.village)["events"][-1]["hold"]
            early = server.position
            astrid.send("found_alliance", name="The Ravens", tag="RVN")
            next(statuses)
            assert astrid.post(barracks(hold)).status_code == 200
            order("step_hold", hold=hold, ticks=20)
            order("advance_clock", ms=1_234)
            order("grant_units", village=astrid.village, units={"bondi": 5})
            server.grant_village(astrid, 0, 10)
            astrid.send("reinforce", village=astrid.village, x=0, y=10, units={"bondi": 5})
            [march] = astrid.view(f"/villages/{astrid.village}")["marches"]
            hold_hash = astrid.view(f"/holds/{hold}")["state_hash"]
            erased = answer("admin", "erase", "loki", "--yes", "--data", data)
            assert loki.get("/me").status_code == 401
            last = erased["worlds"]["main"]
            status = next(each for each in statuses if each["worlds"][0]["position"] == last)
        finally:
            follower.terminate()
        assert (follower.wait(), status["trouble"]) == (0, [])
        # The account goes just after the order, so perhaps after the follower's last round.
        assert answer("backup", "--data", data, "--to", backup)["worlds"][0]["new_records"] == 0
        digest = answer("audit", "--data", data)["state_digest"]
        server.kill(broker=True)
    shutil.rmtree(data)
    known = {"hold": hold, "hold_hash": hold_hash, "march": march, "digest": digest}
    return SimpleNamespace(backup=backup, astrid=astrid, loki=loki, early=early, **known)


def test_after_a_dead_disk_the_world_goes_on_where_it_stood(lost, tmp_path):
    data, backup = tmp_path / "data", shutil.copytree(lost.backup, tmp_path / "backup")

    [restored] = answer("restore", "--from", backup, "--data", data)["worlds"]

    assert (restored["state_digest"], restored["epoch"], restored["holds"]) == (lost.digest, 2, 1)
    with Served(data) as server:
        astrid, order = lost.astrid, server.operator.send
        astrid.site = server
        astrid.headers = {"Authorization": f"Bearer {log_in(server, 'Astrid').json()['token']}"}
        assert log_in(server, "Loki").status_code == 401
        saga = answer("admin", "token", "issue", "Saga", "--role", "operator", "--data", data)
        receipt = answer("admin", "resume", "--data", data, token=saga["token"])
        assert (receipt["epoch"], receipt["at_ms"]) == (2, 1_234)
        assert astrid.view(f"/holds/{lost.hold}")["state_hash"] == lost.hold_hash
        order("step_hold", hold=lost.hold, ticks=5)
        assert astrid.view(f"/holds/{lost.hold}")["picture"]["tick"] == 25
        order("advance_clock", ms=lost.march["arrives_ms"] - 1_234 - 1)
        assert len(astrid.view(f"/villages/{astrid.village}")["marches"]) == 1
        order("advance_clock", ms=1)
        assert astrid.view(f"/villages/{astrid.village}")["marches"] == []
        assert "Loki" not in server.public.get("/map.sql").text

        reset = answer("admin", "reset-password", "Astrid", "--data", data)
        assert astrid.get("/me").status_code == log_in(server, "Astrid").status_code == 401
        assert log_in(server, "Astrid", reset["password"]).is_success
        assert "Saga" in [
            each["operator"] for each in answer("audit", "--data", data)["admin_actions"]
        ]
        again = midgard("restore", "--from", backup, "--data", data)
        assert (again.returncode, "exists already" in again.stderr) == (2, True)


def test_a_source_that_went_back_begins_a_generation_and_no_epoch_comes_twice(lost, tmp_path):
    data, backup = tmp_path / "data", shutil.copytree(lost.backup, tmp_path / "backup")
    first = backup / "generation-0001.sqlite"
    kept = first.read_bytes()

    [cut] = answer("restore", "--from", backup, "--data", data, "--until", lost.early)["worlds"]
    resumed = answer("admin", "resume", "--data", data)
    copied = answer("backup", "--data", data, "--to", backup)

    assert (cut["position"], resumed["position"]) == (lost.early, lost.early + 2)
    assert copied["file"].endswith("generation-0002.sqlite")
    assert (first.read_bytes() == kept, b"Loki" in kept) == (True, False)
    assert first.stat().st_mode & 0o777 == 0o600
    with ExitStack() as files:
        [old] = find_worlds(first, files)
        assert [cut["epoch"], old.claim_epoch(), old.claim_epoch()] == [2, 3, 4]


def test_a_single_pass_says_that_it_has_no_metrics(lost, tmp_path):
    data, backup = tmp_path / "data", shutil.copytree(lost.backup, tmp_path / "backup")
    answer("restore", "--from", backup, "--data", data)
    once = midgard("backup", "--data", data, "--to", backup, "--metrics-port", 0)
    assert (once.returncode, "without --follow there are no metrics" in once.stderr) == (0, True)


def altered(statement):
    def harm(file):
        with closing(sqlite3.connect(file)) as database:
            database.executescript(statement)

    return harm


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda file: file.write_bytes(file.read_bytes()[:-5_000]), "cut short"),
        (lambda file: file.write_text("a shopping list\n" * 99), "no backup"),
        (lambda file: file.write_bytes(b""), "not a file that `midgard backup` wrote"),
        (lambda file: file.unlink(), "holds no backup"),
        (altered("PRAGMA user_version = 2"), "newer release"),
        (altered("UPDATE stretches SET lines = x'00' WHERE log = 'world'"), "after position 0"),
        (altered("UPDATE stretches SET lines = x'00' WHERE log != 'world'"), "the log hold:"),
        (altered("UPDATE marks SET position = position + 1"), "should end at"),
        (altered("UPDATE entries SET value = x'00'"), "checksum"),
    ],
)
def test_a_harmed_backup_is_refused_with_the_cause(lost, tmp_path, harm, cause):
    backup = shutil.copytree(lost.backup, tmp_path / "backup")
    harm(backup / "generation-0001.sqlite")
    with ExitStack() as files, pytest.raises(BackupError, match=cause):
        verify(find_worlds(backup, files)[0], None, lambda lines, verb: lines)
