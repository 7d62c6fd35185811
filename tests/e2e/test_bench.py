"""`midgard bench` at a tiny size. How fast it finds things is no test's business."""

import json
import subprocess
import sys

import pytest

from midgard_services.infra.nats_server import find_server
from midgard_services.lab.bench import rounds, steady
from midgard_services.lab.bench.workload import cut_workload
from tests.support.command_line import environment, midgard

RATIOS = {
    "commands_vs_peer": ("commands_per_s", "peer_saves_per_s"),
    "commands_vs_bus": ("commands_per_s", "bus_per_s"),
    "http_vs_nats": ("http_per_s", "commands_per_s"),
    "p99_vs_bus": ("steady_p99_ms", "bus_p99_ms"),
    "fold_vs_peer": ("fold_events_per_s", "peer_replay_events_per_s"),
    "audit_vs_peer": ("audit_events_per_s", "peer_replay_events_per_s"),
    "rebuild_vs_peer": ("rebuild_events_per_s", "peer_replay_events_per_s"),
    "cost_at_10x_players": ("crowd_10x_order_us", "crowd_1x_order_us"),
    "restart_at_10x_history": ("restart_10x_s", "restart_1x_s"),
}


@pytest.fixture
def server():
    """Found before a test moves the cache folder, where it may be."""
    return find_server()


@pytest.fixture
def cache(server, tmp_path, monkeypatch):
    monkeypatch.setenv("MIDGARD_NATS_SERVER", str(server))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        return rounds.played_round(2, 1, print)


def test_a_full_run_measures_servers_of_its_own_and_leaves_nothing_behind(cache, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    tiny = ("--players", 12, "--days", 1, "--seconds", 0.1, "--rate", 100)

    ran = midgard("bench", "--json", *tiny, TMPDIR=scratch, MIDGARD_NATS="not a URL")

    assert ran.returncode == 0, ran.stderr
    figures = json.loads(ran.stdout)
    for key, (ours, reference) in RATIOS.items():
        assert figures[key] == pytest.approx(figures[ours] / figures[reference], 0.05, 0.001), key
    for name in ("map", "top_100", "push"):
        assert 0 < figures[f"{name}_p50_ms"] <= figures[f"{name}_p99_ms"]
    assert figures["projection_lag_p50_ms"] <= figures["projection_lag_p99_ms"]
    assert figures["players"] == figures["streams_open"] == figures["crowd_1x_players"] == 12
    assert (figures["rate"], figures["streams_sent"]) == (100, 10)
    assert figures["crowd_10x_players"] == 120
    assert (figures["landing_armies"], figures["landing_in_order"]) == (60, 1)
    assert figures.keys() >= {"resolver_memory_mb", "bytes_per_order", "idle_cpu_percent"}
    for flood in ("commands", "resumes", "maps"):
        assert figures[f"greedy_{flood}_failed"] == 0 < figures[f"greedy_{flood}_view_vs_quiet"]
    assert "12 bots will play 5 days" in ran.stderr
    assert not list(scratch.iterdir())


def test_a_name_runs_that_benchmark_alone_beside_its_target(archive):
    ran = midgard("bench", "fold", "--log", archive, "--seconds", 0.01)

    lines = ran.stdout.splitlines()
    assert [line for line in lines if not line.startswith(" ")] == ["fold", "workload"]
    assert any("fold_vs_peer" in line and "at least 5: " in line for line in lines)


def test_a_round_is_played_again_only_when_its_code_has_changed(cache, monkeypatch):
    said, source_of = [], rounds._source_of
    first = rounds.played_round(2, 1, print)

    assert rounds.played_round(2, 1, said.append) == first
    assert not said

    rule = "midgard_services.game.combat.battle"
    monkeypatch.setattr(rounds, "_source_of", lambda name: source_of(name) + b"#" * (name == rule))
    second = rounds.played_round(2, 1, print)

    assert list(first.parent.iterdir()) == [second] != [first]


def test_the_script_is_every_command_after_the_history(archive, tmp_path):
    whole = cut_workload(archive, lambda _: True, tmp_path / "whole.jsonl")

    cut = cut_workload(archive, lambda each: each.position <= 20, tmp_path / "cut.jsonl")

    assert list(cut.lines()) == list(whole.lines())[:20]
    assert len(cut.script) == whole.orders - cut.orders > 0


def test_a_views_lag_is_the_age_of_the_oldest_receipt_that_it_lacks():
    told_at = {7: 1.0, 9: 1.5, 12: 4.0}
    reads = [steady.Read(0.1, 2.0, position) for position in (6, 7, 8, 9, 12)]

    assert steady.lags_s(reads, told_at) == [1.0, 0.5, 0.5, 0.0, 0.0]


def test_a_missing_extra_is_named():
    hide = "import sys; sys.modules['eventsourcing'] = None"
    program = f"{hide}; from midgard_services.cli import main; main()"

    ran = subprocess.run(
        [sys.executable, "-c", program, "bench"], env=environment(), capture_output=True, text=True
    )

    assert ran.returncode == 2
    assert "This needs eventsourcing. Install midgard-backend[bench]." in ran.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["folds"], "Choose from fold, audit"), (["--seconds", "nan"], "--seconds must be")],
)
def test_a_bad_argument_is_named(arguments, cause):
    ran = midgard("bench", *arguments)

    assert ran.returncode == 2
    assert cause in ran.stderr
