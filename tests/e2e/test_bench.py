"""`midgard bench` at a tiny size. How fast it finds things is no test's business."""

import json

import pytest

from tests.command_line import midgard

TINY = ("--players", 20, "--seconds", 0.2)
SIZES = {"players", "seconds", "history_records"}


def test_it_measures_a_server_of_its_own_and_leaves_nothing_behind(tmp_path):
    ran = midgard("bench", "--json", *TINY, TMPDIR=str(tmp_path), MIDGARD_NATS="not a URL")

    assert ran.returncode == 0, ran.stderr
    figures = json.loads(ran.stdout)
    assert {key for key in figures if not key.startswith("cookbook_")} == SIZES | {
        "projection_events_per_s",
        "first_query_s",
        "empty_query_ms",
        "commands_per_s",
        "commands_p50_ms",
        "commands_p99_ms",
        "commands_in_flight",
        "commands_acknowledged",
        "commands_elapsed_ms",
        "commands_accepted_percent",
        "commands_catch_up_ms",
        "fold_events_per_s",
        "audit_events_per_s",
        "hold_ticks_per_s",
        "hold_speedup",
        "hold_watched_speedup",
        "hold_adventurers",
        "hold_enemies",
    }
    assert all(value > 0 for value in figures.values())
    assert figures["history_records"] > figures["players"] == 20
    assert figures["commands_p50_ms"] <= figures["commands_p99_ms"]
    assert figures["commands_accepted_percent"] <= 100
    assert figures["cookbook_retention_ms"] <= figures["cookbook_slowest_ms"]
    assert not list(tmp_path.iterdir())


def test_a_name_runs_that_benchmark_alone():
    ran = midgard("bench", "fold", "--json", "--players", 1, "--seconds", 0.01)

    assert json.loads(ran.stdout).keys() == SIZES | {"fold_events_per_s"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["folds"], "Choose from commands, fold, audit"), (["--seconds", "nan"], "--seconds must be")],
)
def test_a_bad_argument_is_named(arguments, cause):
    ran = midgard("bench", *arguments)

    assert ran.returncode == 2
    assert cause in ran.stderr
