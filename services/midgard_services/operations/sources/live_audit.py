"""What only a live world has to be audited against: its order stream and its projection."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import aclosing, closing, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final, NamedTuple

from midgard_contracts.analysis import SnapshotQuery
from midgard_contracts.chain import ChainReader, Head
from midgard_contracts.errors import ProblemError
from midgard_contracts.records import Record
from midgard_contracts.views import View
from midgard_projections.store.database import DatabaseUnfitError, head_of, open_database
from midgard_projections.store.writer import project
from midgard_services.infra.analysts import RemoteAnalyst
from midgard_services.infra.bus import NoAnswerError, NoResponderError
from midgard_services.infra.nats_server import DataFolder
from midgard_services.infra.nats_server.files import is_locked
from midgard_services.operations.audit import Fault, Report
from midgard_services.operations.audit.order_stream import check_orders
from midgard_services.operations.audit.report import RowsChecked
from midgard_services.operations.audit.rows import check_rows, copy_database
from midgard_services.operations.audit.sealed import SealedChecked, check_sealed
from midgard_services.operations.sources.broker_logs import BrokerLogs
from midgard_services.operations.sources.projection import ask_projector_when_ready, reach
from midgard_services.operations.sources.reading import open_logs, world_lines
from midgard_services.operations.sources.source import Source
from midgard_services.projector.analyst import LocalAnalyst
from midgard_services.projector.editions import Editions
from midgard_services.projector.follower import Follower
from midgard_services.projector.store import DATABASE_FILE, EDITIONS_FOLDER, LOCK_FILE, open_store

MAX_WAIT_S: Final = 1_800

_FRESH: Final = SnapshotQuery(max_age_s=0)


class _Rows(NamedTuple):
    """A copy of live rows. `replay` makes their like from the log's lines up to `position`.

    The projector's own tables have the `hash` at that position, and an analyst's snapshot has none.
    """

    path: Path
    position: int
    replay: Callable[[Iterable[bytes], Path], object]
    hash: str | None = None


def compare_live(source: Source, report: Report) -> None:
    """The logs are opened anew, after the rows are copied, so that they reach as far."""
    with TemporaryDirectory(prefix="midgard-audit-") as temporary:
        live = Path(temporary, "live.duckdb")
        if source.data:
            with open_logs(source) as logs:
                folder = DataFolder(source.data).projections / logs.world
            copies, segments = [_rows_in_folder(source, folder, live)], folder / EDITIONS_FOLDER
        else:
            copies, segments = asyncio.run(_ask_projector(source, live)), None
        with open_logs(source) as logs:
            assert isinstance(logs, BrokerLogs)
            _compare_orders(logs, report)
            for rows in copies:
                if not report.fault:
                    _compare_rows(logs, rows, segments, report)


def _compare_orders(logs: BrokerLogs, report: Report) -> None:
    if (epoch := logs.order_epoch()) is None:
        report.not_compared.append("the order stream: the world has none")
        return
    with (
        closing(world_lines(logs, "Matching the orders of")) as lines,
        closing(logs.order_messages()) as messages,
    ):
        found = check_orders(map(ChainReader(Record).read, lines), messages, epoch)
    if isinstance(found, Fault):
        report.note_fault(found)
    else:
        report.order_stream = found


def _compare_rows(
    logs: BrokerLogs, rows: _Rows | str, segments: Path | None, report: Report
) -> None:
    if isinstance(rows, _Rows) and rows.hash and logs.hash_at(rows.position) != rows.hash:
        rows = f"it ends at {rows.position}:{rows.hash}, which this log does not have"
    if isinstance(rows, str):
        report.not_compared.append(f"the projection: {rows}")
        return
    replayed = rows.path.with_stem(f"replayed-{rows.path.stem}")
    with closing(world_lines(logs, "Projecting")) as lines:
        rows.replay(islice(lines, rows.position), replayed)
    sealed = check_sealed(rows.path, replayed, segments) if rows.hash else SealedChecked(0, [])
    if isinstance(sealed, Fault):
        report.note_fault(sealed)
        return
    report.not_compared += sealed.unread
    found = check_rows(rows.path, replayed, rows.position)
    if isinstance(found, Fault):
        report.note_fault(found)
    elif known := report.projection:
        position = min(known.position, found.position)
        report.projection = RowsChecked(
            position, known.tables + found.tables, known.rows + found.rows
        )
    else:
        report.projection = RowsChecked(found.position, found.tables, found.rows + sealed.rows)


def _rows_in_folder(source: Source, folder: Path, path: Path) -> _Rows | str:
    """A running projector's file lags behind the log, so it is asked for rows up to the head."""
    if is_locked(folder / LOCK_FILE):
        # If it stops or stays behind, its file still has rows to compare.
        with suppress(TimeoutError, NoResponderError, NoAnswerError, ProblemError):
            asyncio.run(_download_rows(source, path))
            return _downloaded_tables(path)
    return _copy_rows(folder / DATABASE_FILE, path)


async def _download_rows(source: Source, path: Path) -> None:
    async def write(analyst: RemoteAnalyst) -> View:
        await asyncio.to_thread(path.unlink, missing_ok=True)
        return await analyst.write_rows(path, reached.position)

    async with reach(source) as reached, asyncio.timeout(MAX_WAIT_S):
        await ask_projector_when_ready(reached, write)


def _downloaded_tables(path: Path) -> _Rows | str:
    try:
        with closing(open_database(path)) as connection:
            return _tables_at(path, head_of(connection))
    except DatabaseUnfitError as error:
        return f"this release cannot read its tables: {error}"


def _copy_rows(database: Path, path: Path) -> _Rows | str:
    """The projector's own database, or why it cannot be had."""
    try:
        head = copy_database(database, path)
    except FileNotFoundError:
        return "the world has none"
    except DatabaseUnfitError as error:
        return f"it is unfit, and its projector will make it anew: {error}"
    if head is None:
        return "it kept changing while it was copied"
    return _tables_at(path, head)


def _tables_at(path: Path, head: Head) -> _Rows | str:
    return _Rows(path, head.position, project, head.hash) if head.position else "it has no rows yet"


async def _ask_projector(source: Source, path: Path) -> list[_Rows | str]:
    """A remote projector's tables and what it gives analysts, or why they cannot be had."""
    snapshot = path.with_stem("snapshot")

    async def write(analyst: RemoteAnalyst) -> View:
        for each in (snapshot, path):
            await asyncio.to_thread(each.unlink, missing_ok=True)
        # The snapshot waits for the rows to be committed, so the tables reach at least as far.
        at_head = SnapshotQuery(min_position=reached.position, max_age_s=0)
        view = await analyst.write_snapshot(at_head, snapshot)
        await analyst.write_rows(path)
        return view

    try:
        async with reach(source) as reached, asyncio.timeout(MAX_WAIT_S):
            view = await ask_projector_when_ready(reached, write)
    except TimeoutError:
        return [f"the projector gave no copy in {MAX_WAIT_S} s"]
    except ProblemError as error:
        return [error.problem.detail]
    except NoResponderError:
        return ["no projector serves the world"]

    def replay(lines: Iterable[bytes], to: Path) -> None:
        asyncio.run(_snapshot(lines, view.as_of_ms, reached.world, to))

    return [_downloaded_tables(path), _Rows(snapshot, view.position, replay)]


async def _snapshot(lines: Iterable[bytes], as_of_ms: int, world: str, path: Path) -> None:
    async with open_store(path.with_name("projection")) as store:
        follower = Follower(store, await store.start_afresh(), 0)
        async with aclosing(Editions(follower, store, lambda _: as_of_ms, name=world)) as editions:
            await follower.fold_lines(lines)
            await follower.flush()
            await LocalAnalyst(editions).write_snapshot(_FRESH, path)
