import asyncio
import sys
from contextlib import asynccontextmanager, closing, suppress
from random import Random

import duckdb
import msgspec
import pytest
from structlog.testing import capture_logs

from midgard_contracts import views
from midgard_contracts.analysis import RunSql, SqlQuery
from midgard_contracts.errors import ProblemError
from midgard_contracts.events.marches import MarchThwarted
from midgard_contracts.events.players import PlayerErased
from midgard_contracts.state import snapshot
from midgard_contracts.values import MAX_ID
from midgard_contracts.visibility import PUBLIC, Viewer
from midgard_contracts.wire import Reply, ViewRequest, views_subject
from midgard_projections.store.database import DatabaseLockedError, remove_database
from midgard_projections.store.writer import project
from midgard_services.infra.analysts import RemoteAnalyst
from midgard_services.infra.bus import RecordLog, connect
from midgard_services.projector import (
    ProjectorError,
    analysis_requests,
    follower,
    run_projector,
    store,
    stored_views,
    view_cache,
    view_requests,
)
from tests.support.game_kit import Game, bare
from tests.support.scripted_log import ScriptedLog

WORLD = "main"
FILE_HEADER_BYTES, BLOCK_BYTES = 3 * 4_096, 256 * 1_024
HOLD_OPEN = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); input()"


class Setup:
    """A real record log, and a projector that can be started and stopped on it."""

    def __init__(self, bus, writer, folder):
        self.bus = bus
        self.writer = writer
        self.folder = folder
        self.database = folder / store.DATABASE_FILE
        self.snapshot = folder / store.SNAPSHOT_FILE
        self.stored = 0

    async def store(self, lines):
        """Append those of the lines that are new."""
        await self.writer.append(lines[self.stored :])
        self.stored = len(lines)

    @asynccontextmanager
    async def projector(self):
        """Gives what it has logged, once it is ready."""
        with capture_logs() as logged:
            task = asyncio.create_task(run_projector(self.bus, WORLD, self.folder))
            try:
                await until(lambda: task.done() or entries(logged, "projector_ready"))
                if task.done():
                    task.result()
                yield logged
            finally:
                task.cancel()
                with suppress(asyncio.CancelledError):
                    await task

    async def send(self, data):
        reply = msgspec.json.decode(await self.bus.request(views_subject(WORLD), data), type=Reply)
        return reply.status, msgspec.json.decode(reply.body)

    async def ask(self, query, viewer=PUBLIC):
        return await self.send(msgspec.json.encode(ViewRequest(viewer, query)))

    async def view(self, query, viewer=PUBLIC):
        status, body = await self.ask(query, viewer)
        assert status == 200, body
        return body

    async def ranked(self, at_ms=MAX_ID, **options):
        """By DuckDB's rows, unless `at_ms` is None."""
        view = await self.view(views.LeaderboardQuery("population", at_ms, **options))
        return [row["id"] for row in view["rows"]]

    async def sql(self, query, **options):
        answer = await RemoteAnalyst(self.bus, WORLD).run_sql(RunSql(SqlQuery(query, **options)))
        return msgspec.json.decode(answer)["rows"]

    def segments(self):
        return set((self.folder / store.EDITIONS_FOLDER).glob("history-*"))

    def assert_rows_are_those_of(self, lines):
        fresh = self.folder.parent / "fresh.duckdb"
        project(lines, fresh)
        assert every_row(self.database) == every_row(fresh)


def every_row(path):
    with closing(duckdb.connect(path, read_only=True)) as connection:
        tables = connection.sql("SELECT table_name FROM duckdb_tables()").fetchall()
        return {t: connection.sql(f"FROM internal.{t} ORDER BY ALL").fetchall() for (t,) in tables}


def entries(logged, event):
    return [entry for entry in logged if entry["event"] == event]


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.005)


@pytest.fixture
async def stage(nats_url, tmp_path):
    async with connect(nats_url, "test") as bus:
        records = RecordLog(bus, WORLD)
        await records.create()
        yield Setup(bus, await records.writer(), tmp_path / "projection")


@pytest.fixture
def log():
    log = ScriptedLog()
    log.join(1, 1, 5, population=10)
    log.join(2, 2, 5, population=20)
    return log


async def test_a_played_game_shows_in_every_view(stage):
    game = Game(**bare(), fair_play={"protected_under_population": 0})
    ours = game.village(0, 10, units={"bondi": 20})
    theirs = game.village(3, 14, resources=500, woodcutter=[10] * 4, clay_pit=[10] * 4)
    game.send(ours, "raid", x=3, y=14, units={"bondi": 20})
    await stage.store(game.lines)
    us, them = Viewer(ours.player), Viewer(theirs.player)
    async with stage.projector():
        assert (await stage.view(views.WorldQuery()))["hash"] == game.world.hash
        assert (await stage.view(views.RulesetQuery()))["ruleset"]["map"]["radius"] == 30
        assert len((await stage.view(views.PlayerQuery(), us))["villages"]) == 2
        [march] = (await stage.view(views.MarchesQuery(), them))["marches"]
        assert (march["mission"], "units" in march) == ("raid", False)
        assert (await stage.ask(views.VillageQuery(ours.id), them))[0] == 403

        game.land()
        soon = {"min_position": game.world.position}
        village, reports, ranking, window, dump, _ = await asyncio.gather(
            stage.view(views.VillageQuery(theirs.id, **soon), them),
            stage.view(views.ReportsQuery(**soon), us),
            stage.view(views.LeaderboardQuery("defence", **soon)),
            stage.view(views.MapQuery(x=3, y=14, radius=0, **soon)),
            stage.view(views.MapDumpQuery(**soon)),
            stage.store(game.lines),
        )
    assert village["stock"] == msgspec.to_builtins(game.stock(theirs))
    assert reports["reports"][0]["event"]["loot"]["wood"] == game.last("battle_fought").loot.wood
    assert ranking["position"] == window["position"] == game.world.position
    assert window["cells"][0]["population"] == theirs.population
    assert f",3,14,9,{theirs.id}," in dump
    assert stage.folder.stat().st_mode & 0o777 == 0o700
    stage.assert_rows_are_those_of(game.lines)


async def test_a_reply_tells_the_work_that_its_view_took(stage, log):
    async def work_us(query):
        request = msgspec.json.encode(ViewRequest(PUBLIC, query))
        reply = await stage.bus.request(views_subject(WORLD), request)
        return msgspec.json.decode(reply, type=Reply).work_us

    await stage.store(log.lines)
    async with stage.projector():
        for query in (views.MapQuery(at_ms=0), views.MapQuery(), views.RulesetQuery()):
            assert await work_us(query) > 0
        loaded, cached = [await work_us(views.AtlasQuery()) for _ in range(2)]
    assert loaded > cached == 0


async def test_only_a_view_that_waits_for_rows_hurries_a_commit(stage, log, monkeypatch):
    monkeypatch.setattr(follower, "COMMIT_EVERY_S", 3_600)
    monkeypatch.setattr(follower, "FRESH_S", 3_600)
    await stage.store(log.lines)
    async with stage.projector():
        position = log.join(3, 3, 5, population=30)
        await stage.store(log.lines)
        assert (await stage.view(views.WorldQuery(min_position=position)))["players"] == 3
        assert (await stage.view(views.MapQuery(radius=16)))["position"] == position - 1
        assert await stage.ranked(min_position=position) == [3, 2, 1]


async def test_an_audit_gets_rows_up_to_the_position_that_it_names(stage, log, monkeypatch):
    monkeypatch.setattr(follower, "COMMIT_EVERY_S", 3_600)
    await stage.store(log.lines)
    async with stage.projector():
        analyst, path = RemoteAnalyst(stage.bus, WORLD), stage.folder.parent / "rows.duckdb"
        position = log.join(3, 3, 5)
        with monkeypatch.context() as patch:
            patch.setattr(analysis_requests, "MAX_WAIT_S", 0)
            with pytest.raises(ProblemError, match=f"still at position {position - 1}"):
                await analyst.write_rows(path, position)
        await stage.store(log.lines)
        assert (await analyst.write_rows(path, position)).position == position


@pytest.mark.parametrize(("may_wait", "shown"), [(1, [3, 2, 1]), (0, [2, 1])])
async def test_a_read_waits_for_fresh_rows_if_it_can(stage, log, monkeypatch, may_wait, shown):
    monkeypatch.setattr(follower, "COMMIT_EVERY_S", 3_600)
    monkeypatch.setattr(follower, "FRESH_S", 0)
    await stage.store(log.lines)
    async with stage.projector():
        position = log.join(3, 3, 5, population=30)
        await stage.store(log.lines)
        await stage.view(views.WorldQuery(min_position=position))
        monkeypatch.setattr(view_requests, "MAX_WAITING", may_wait)
        assert await stage.ranked() == shown


@pytest.mark.parametrize(("cached_s", "shown"), [(3_600, [2, 1]), (0, [3, 2, 1])])
async def test_standings_are_cached_unless_newer_are_asked_for(
    stage, log, monkeypatch, cached_s, shown
):
    monkeypatch.setattr(stored_views, "WARM_STALE_S", cached_s)
    monkeypatch.setattr(stored_views, "STALE_S", 0)
    monkeypatch.setattr(view_cache, "REFRESH_EVERY_S", 3_600)
    await stage.store(log.lines)
    async with stage.projector():
        assert await stage.ranked(None) == [2, 1]
        assert await stage.ranked(None, offset=1) == [1]
        position = log.join(3, 3, 5, population=30)
        await stage.store(log.lines)
        await stage.view(views.WorldQuery(min_position=position))
        assert await stage.ranked(None) == shown
        assert await stage.ranked(None, offset=1) == [2, 1]
        assert await stage.ranked(None, min_position=position) == [3, 2, 1]


async def test_waits_and_waiters_are_bounded_and_bad_requests_are_named(stage, log, monkeypatch):
    monkeypatch.setattr(view_requests, "MIN_POSITION_WAIT_S", 0.3)
    monkeypatch.setattr(view_requests, "MAX_WAITING", 2)
    await stage.store(log.lines)
    async with stage.projector():
        kinds = (views.WorldQuery, views.AtlasQuery, views.MapQuery)
        replies = await asyncio.gather(*(stage.ask(kind(min_position=99)) for kind in kinds))
        assert {(status, body["retry_after_s"]) for status, body in replies} == {(503, 1)}
        details = sorted(body["detail"] for _, body in replies)
        assert details[0].startswith("2 views are already waiting")
        assert all("at position 3, short of `min_position` 99" in each for each in details[1:])

        status, body = await stage.ask(views.MapQuery(radius=51))
        assert (status, body["code"]) == (400, "invalid_request")
        assert "radius" in body["detail"]
        assert (await stage.send(b"{"))[0] == 400
        assert await stage.ranked() == [2, 1]


def another_world(stage):
    foreign = ScriptedLog(seed="f0" * 32)
    foreign.join(7, 7, 5)
    stage.database.unlink()
    project(foreign.lines, stage.database)


def older_schema(stage):
    with closing(duckdb.connect(stage.database)) as connection:
        connection.execute("UPDATE internal.head SET schema_digest = 'older'")


def cut_short(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


MISHAPS = {
    "none": (lambda stage: None, (3, 4)),
    "no_snapshot": (lambda stage: stage.snapshot.unlink(), (0, 4)),
    "damaged_snapshot": (lambda stage: cut_short(stage.snapshot), (0, 4)),
    "no_database": (lambda stage: stage.database.unlink(), (0, 0)),
    "empty_database": (lambda stage: stage.database.write_bytes(b""), (0, 0)),
    "damaged_database": (lambda stage: stage.database.write_bytes(b"\xff" * 20_000), (0, 0)),
    "older_schema": (older_schema, (0, 0)),
    "another_world": (another_world, (0, 0)),
}


@pytest.mark.parametrize(("mishap", "resumes_at"), MISHAPS.values(), ids=MISHAPS)
async def test_a_restart_keeps_only_what_fits_the_log(stage, log, monkeypatch, mishap, resumes_at):
    monkeypatch.setattr(snapshot, "LEAST_INTERVAL", 3)
    monkeypatch.setattr(snapshot, "RECORDS_PER_ENTITY", 0)
    await stage.store(log.lines)
    async with stage.projector():
        position = log.battle(1, 2, survivors={})
        await stage.store(log.lines)
        await stage.ranked(min_position=position)
    mishap(stage)
    log.join(3, 3, 5, population=15)
    await stage.store(log.lines)
    async with stage.projector() as logged:
        assert await stage.ranked() == [2, 3, 1]
    [resumed] = entries(logged, "projector_resumed")
    assert (resumed["state"], resumed["rows"]) == resumes_at
    stage.assert_rows_are_those_of(log.lines)


async def test_rows_from_beyond_a_restored_log_are_thrown_away(stage, log):
    await stage.store(log.lines[:2])
    stage.folder.mkdir()
    project(log.lines, stage.database)
    async with stage.projector():
        assert await stage.ranked() == [1]


async def test_damage_that_only_a_view_finds_is_repaired(stage, log):
    dice = Random(1)
    for _ in range(300):
        log.add(MarchThwarted(1, 50, "attack", 0, 0, "invalid_target", dice.randbytes(1_000).hex()))
    await stage.store(log.lines)
    stage.folder.mkdir()
    project(log.lines, stage.database)
    with closing(duckdb.connect(stage.database, read_only=True)) as connection:
        [(block,)] = connection.sql(
            """SELECT block_id FROM pragma_storage_info('internal.reports')
            WHERE column_name = 'data' AND block_id >= 0 ORDER BY count DESC LIMIT 1"""
        ).fetchall()
    content = bytearray(stage.database.read_bytes())
    content[FILE_HEADER_BYTES + block * BLOCK_BYTES + 100] ^= 0xFF
    stage.database.write_bytes(content)

    every_report = views.ReportsQuery(limit=1_000)
    async with stage.projector() as logged:
        status, body = await stage.ask(every_report, Viewer(1))
        assert (status, "being rebuilt" in body["detail"]) == (503, True)
        await until(lambda: len(entries(logged, "projector_ready")) == 2)
        assert len((await stage.view(every_report, Viewer(1)))["reports"]) == 300


async def test_a_damaged_record_stops_it_at_once_and_the_cure_is_named(stage, log):
    await stage.store([*log.lines[:-1], log.lines[-1].replace(b'"epoch":1', b'"epoch":7')])
    with capture_logs() as logged, pytest.raises(ProjectorError, match=r"3: .*midgard restore"):
        await run_projector(stage.bus, WORLD, stage.folder)
    assert len(entries(logged, "projector_resumed")) == 1


async def test_a_locked_file_is_waited_for_and_never_deleted(stage, log, monkeypatch):
    await stage.store(log.lines)
    stage.folder.mkdir()
    project(log.lines, stage.database)
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    holder = await asyncio.create_subprocess_exec(
        sys.executable, "-c", HOLD_OPEN, stage.database, **pipes
    )
    try:
        await holder.stdout.readline()
        with pytest.raises(DatabaseLockedError):
            remove_database(stage.database)
        with monkeypatch.context() as patch:
            patch.setattr(store, "LOCK_WAIT_S", 0.1)
            with pytest.raises(ProjectorError, match="still locked"):
                await run_projector(stage.bus, WORLD, stage.folder)
        asyncio.get_running_loop().call_later(0.15, holder.stdin.write, b"\n")
        async with stage.projector() as logged:
            assert entries(logged, "projector_resumed")[0]["rows"] == 3
    finally:
        with suppress(ProcessLookupError):
            holder.kill()
        await holder.wait()


async def test_editions_share_history_until_it_is_damaged_or_a_name_is_erased(stage, log):
    joined = (
        "SELECT list(data ->> 'name' ORDER BY position) FROM events WHERE type = 'player_joined'"
    )
    await stage.store(log.lines)
    async with stage.projector():
        assert await stage.sql(joined) == [[["Player 1", "Player 2"]]]
        [first] = stage.segments()
        position = log.join(3, 3, 5)
        await stage.store(log.lines)
        await stage.ranked(min_position=position)
        assert await stage.sql("SELECT position FROM world", max_age_s=3_600) == [[position - 1]]
    async with stage.projector():
        assert await stage.sql("SELECT position FROM world", max_age_s=3_600) == [[position]]
        assert stage.segments() > {first}

        cut_short(first)
        assert await stage.sql(joined, max_age_s=0) == [[["Player 1", "Player 2", "Player 3"]]]
        assert first not in stage.segments()

        position = log.add(PlayerErased(2, "Nobody"))
        await stage.store(log.lines)
        [[names]] = await stage.sql(joined, min_position=position)
        assert names == ["Player 1", "Nobody", "Player 3"]


async def test_a_rebuild_mends_the_rows_while_records_arrive_and_views_are_answered(stage, log):
    await stage.store(log.lines)
    stage.folder.mkdir()
    project(log.lines, stage.database)
    with closing(duckdb.connect(stage.database)) as connection:
        connection.execute("UPDATE internal.player_history SET population = -population")
    async with stage.projector() as logged:
        assert await stage.ranked() == [1, 2]
        analyst = RemoteAnalyst(stage.bus, WORLD)
        rebuilding = asyncio.create_task(analyst.rebuild("once"))
        while not rebuilding.done():
            position = log.battle(1, 2, survivors={})
            await stage.store(log.lines)
            view = await stage.view(views.ReportsQuery(min_position=position), Viewer(1))
            assert view["reports"][0]["position"] == position
        assert await analyst.rebuild("once") == await rebuilding
        position = log.join(3, 3, 5, population=15)
        await stage.store(log.lines)
        assert await stage.ranked(min_position=position) == [2, 3, 1]
    assert (
        len(entries(logged, "projection_rebuilt")) == len(entries(logged, "projector_ready")) == 1
    )
    assert not (stage.folder / store.REBUILD_FOLDER).exists()
    stage.assert_rows_are_those_of(log.lines)
