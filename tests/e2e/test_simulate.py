import json

import pytest

from midgard_contracts.values import DAY_MS
from tests.support.command_line import midgard
from tests.support.game_kit import bare

ROUND = ["--players", "40", "--days", "7", "--seed", "11"]
GUARD = ("huskarl", "skjaldmaer", "valkyria")


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    path = tmp_path_factory.mktemp("simulate") / "round.jsonl"
    done = midgard("simulate", *ROUND, "--out", path, "--json", PYTHONHASHSEED="1")
    assert done.returncode == 0, done.stderr
    return path, json.loads(done.stdout)


def test_a_round_has_real_battles_and_passes_the_audit(simulated):
    path, summary = simulated
    assert summary["players"] == 40
    assert summary["npc_battles"] > 0
    assert summary["mechanics"]["alliances_founded"] == summary["commands"]["found_alliance"]
    assert (summary["second_village_days"], summary["victory"]) == ([], None)
    assert summary["player_battles_with_losses_on_both_sides"] > 0
    assert summary["records"] == len(path.read_bytes().splitlines()) - 2
    audit = midgard("audit", "--log", path)
    assert audit.returncode == 0, audit.stdout + audit.stderr


def test_sql_finds_every_battle_of_the_round(simulated):
    path, summary = simulated
    query = "SELECT count(defender_id) AS fought, sum(loot) AS loot FROM battles"
    rows = json.loads(midgard("sql", "--log", path, query, "--format", "json").stdout)
    assert rows == [{"fought": summary["player_battles"], "loot": summary["loot"]}]


def test_a_seed_gives_the_same_bytes_under_another_hash_seed(simulated, tmp_path):
    path, summary = simulated
    again = midgard("simulate", *ROUND, "--out", tmp_path / "again.jsonl", PYTHONHASHSEED="2")
    assert (tmp_path / "again.jsonl").read_bytes() == path.read_bytes()
    assert again.stdout == ""
    assert f"{summary['records']:,} records" in again.stderr


def test_it_stops_at_the_victory_and_says_who_won(tmp_path):
    rules = {"extends": "midgard", "alliances": False, **bare()}
    rules["yggdrasil"] = {"opens_on_day": 1, "wall": 0, "units": dict.fromkeys(GUARD, 1)}
    (tmp_path / "rules.json").write_text(json.dumps(rules))
    options = ["--players", 1, "--days", 1_000, "--seed", 1, "--ruleset", tmp_path / "rules.json"]
    done = midgard("simulate", *options, "--out", tmp_path / "round.jsonl")
    lines = (tmp_path / "round.jsonl").read_bytes().splitlines()
    [last] = [json.loads(line) for line in lines if b'"round_won"' in line]
    [won] = [event for event in last["events"] if event["type"] == "round_won"]
    day = last["at_ms"] // DAY_MS
    assert f"Player {won['player']} took Yggdrasil on day {day}." in done.stderr
    assert f"Days: {day + 1}." in done.stderr


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--players", "0", "--players"),
        ("--seed", "-1", "--seed"),
        ("--ruleset", "no-such-rules", "no-such-rules"),
        ("--out", ".", "Cannot write"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(tmp_path, option, value, cause):
    done = midgard("simulate", "--out", tmp_path / "round.jsonl", option, value)
    assert done.returncode == 2
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
    assert not list(tmp_path.iterdir())
