"""`export`, `audit` and `sql` on every kind of source, and how the command line fails."""

import asyncio
import gzip
import json
import signal
import subprocess
import sys
from importlib.metadata import version

import pytest

from midgard_services.cli import COMMANDS
from midgard_services.infra.archive import write_archive
from midgard_services.infra.bus import RecordLog, connect
from midgard_services.infra.nats_server import DataFolder, PrivateBroker
from tests.support.command_line import environment, midgard, start
from tests.support.game_kit import Game, bare


@pytest.fixture(scope="module")
def game():
    game = Game(**bare(), fair_play={"protected_under_population": 0})
    ours = game.village(0, 10, units={"bondi": 20})
    game.village(3, 14, units={"bondi": 5})
    game.send(ours, "raid", x=3, y=14, units={"bondi": 20})
    game.land()
    return game


@pytest.fixture
def archive(game, tmp_path):
    write_archive(tmp_path / "main.jsonl", "main", game.lines)
    return tmp_path / "main.jsonl"


@pytest.fixture
def assert_holds_the_game(game, archive, tmp_path):
    def check(*source):
        out = tmp_path / "out.jsonl.gz"
        assert game.world.hash in output("export", *source, "--out", out)
        assert gzip.decompress(out.read_bytes()) == archive.read_bytes()
        assert json.loads(output("audit", *source, "--json"))["head"]["hash"] == game.world.hash
        battles = output("sql", *source, "SELECT mission, x, y FROM battles", "--format", "csv")
        assert battles == "mission,x,y\nraid,3,14\n"

    return check


def output(*arguments):
    done = midgard(*arguments)
    assert done.returncode == 0, done.stderr
    assert done.stderr.startswith("As of position") if arguments[0] == "sql" else not done.stderr
    return done.stdout


def assert_fails(done, cause):
    assert (done.returncode, done.stdout) == (2, "")
    [line] = done.stderr.splitlines()
    assert cause in line


async def store(url, lines):
    async with connect(url, "test") as bus:
        records = RecordLog(bus, "main")
        await records.create()
        await (await records.writer()).append(lines)


def test_an_archive(assert_holds_the_game, archive):
    assert_holds_the_game("--log", archive)


async def test_a_nats_server(assert_holds_the_game, game, nats_url):
    await store(nats_url, game.lines)
    assert_holds_the_game("--nats", nats_url)
    assert_fails(midgard("audit", "--world", "other", MIDGARD_NATS=nats_url), "other")


async def test_a_data_folder_running_and_stopped(assert_holds_the_game, game, tmp_path):
    folder = DataFolder(tmp_path / "data")
    with folder.lock():
        async with PrivateBroker(folder.broker) as broker:
            await store(broker.url, game.lines)
            await asyncio.to_thread(assert_holds_the_game, "--data", folder.path)
    assert_holds_the_game("--data", folder.path)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("audit", "No source is named"),
        ("audit --log {archive} --data {folder}", "--log and --data each name a source"),
        ("audit --log {folder}/missing", "missing"),
        ("audit --data {folder}", "holds no Midgard data"),
        ("audit --log {archive} --world other", "holds the world main, not other"),
        ("export --log {archive} --out {archive}", "is the archive being read"),
    ],
)
def test_a_bad_source_gets_one_line(archive, arguments, cause):
    before = archive.read_bytes()
    words = [word.format(archive=archive, folder=archive.parent) for word in arguments.split()]
    assert_fails(midgard(*words), cause)
    assert archive.read_bytes() == before


def test_a_broken_chain_is_neither_exported_nor_queried(archive, tmp_path):
    archive.write_bytes(archive.read_bytes().replace(b'"position":3,"epoch":1', b'"position":3'))
    assert_fails(midgard("export", "--log", archive, "--out", tmp_path / "out"), "position 3")
    assert_fails(midgard("sql", "--log", archive, "FROM players"), "position 3")
    assert list(tmp_path.iterdir()) == [archive]


@pytest.mark.parametrize(
    ("cut", "code", "message"),
    [
        (lambda process: process.stdout.close(), 141, "The output was closed before its end."),
        (lambda process: process.send_signal(signal.SIGINT), 130, "Interrupted."),
        (lambda process: process.terminate(), 130, "Interrupted."),
    ],
    ids=["closed pipe", "Ctrl-C", "SIGTERM"],
)
def test_a_command_that_is_cut_short_leaves_nothing_behind(archive, tmp_path, cut, code, message):
    query = "FROM range(500_000)"
    with start("sql", "--log", archive, query, "--format", "csv", TMPDIR=tmp_path) as process:
        process.stdout.readline()
        cut(process)
        errors = process.communicate()[1]
    assert (process.returncode, errors) == (code, f"midgard: {message}\n")
    assert list(tmp_path.iterdir()) == [archive]


# `midgard`, which gets Ctrl-C at an awkward moment: as the named function starts.
INTERRUPTED = """
import asyncio, pkgutil, signal, sys, threading
from midgard_services.cli import main

def directly():
    signal.raise_signal(signal.SIGINT)

def in_a_finalizer():
    type("Doomed", (), {"__del__": lambda _: directly()})()
    threading.Event().wait()

def in_a_slow_thread():
    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    LOOP_IS_ENDING.wait()

LOOP_IS_ENDING, loop = threading.Event(), asyncio.BaseEventLoop
shut_down = loop.shutdown_default_executor
loop.shutdown_default_executor = lambda *given: LOOP_IS_ENDING.set() or shut_down(*given)

module, _, name = sys.argv.pop(1).rpartition(".")
owner, interrupt = pkgutil.resolve_name(module), globals()[sys.argv.pop(1)]
original = getattr(owner, name)
setattr(owner, name, lambda *given, **named: interrupt() or original(*given, **named))
main()
"""


@pytest.mark.parametrize(
    ("function", "how"),
    [
        ("typer.main.get_command", "directly"),
        ("typer.core.TyperGroup.parse_args", "directly"),
        ("typer.core.TyperGroup.parse_args", "in_a_finalizer"),
        ("midgard_services.projector.store._claim", "in_a_slow_thread"),
    ],
)
def test_ctrl_c_is_heeded_whenever_it_comes(archive, tmp_path, function, how):
    command = [sys.executable, "-c", INTERRUPTED, function, how]
    command += ["sql", "--log", archive, "FROM players"]
    done = subprocess.run(command, env=environment(TMPDIR=tmp_path), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "midgard: Interrupted.\n")
    assert list(tmp_path.iterdir()) == [archive]


def test_the_version_and_the_help():
    assert output("--version") == f"midgard {version('midgard-backend')}\n"
    assert set(COMMANDS) <= set(output("--help").split())


def test_auditing_an_archive_loads_neither_a_database_nor_a_bus(archive):
    command = [sys.executable, "-X", "importtime", "-m", "midgard_services.cli"]
    done = subprocess.run([*command, "audit", "--log", archive], capture_output=True, text=True)
    imported = set(done.stderr.split())
    assert (done.returncode, "msgspec" in imported) == (0, True)
    assert not imported & {"duckdb", "faststream", "nats"}
