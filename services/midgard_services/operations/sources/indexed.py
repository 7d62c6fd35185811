"""Opens a source's log together with its index, for the dispute tools."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from anyio.from_thread import BlockingPortal, start_blocking_portal

from midgard_contracts.errors import ProblemError
from midgard_services.infra.bus import RecordLog
from midgard_services.operations.disputes.index import IndexedLog
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.broker_logs import BrokerLogs
from midgard_services.operations.sources.projection import analyst_for, reach
from midgard_services.operations.sources.reading import lines_between
from midgard_services.operations.sources.source import Source

_RECORDS_PER_CALL: Final = 256


@contextmanager
def open_indexed(source: Source) -> Iterator[IndexedLog]:
    try:
        with ExitStack() as stack:
            yield (_of_archive if source.log else _of_broker)(source, stack)
    except ProblemError as error:
        raise ToolError(error.problem.detail) from None


def _of_archive(source: Source, stack: ExitStack) -> IndexedLog:
    # Imported here, so that asking a running projector does not load DuckDB.
    from midgard_services.operations.sources.archive_index import open_index
    from midgard_services.projector.offline import analyst_of_folder

    index = stack.enter_context(open_index(source))
    portal = stack.enter_context(start_blocking_portal())
    opening = portal.wrap_async_context_manager(analyst_of_folder(index.folder, index.world))
    analyst = stack.enter_context(opening)
    between = partial(lines_between, index.lines_after)
    return IndexedLog(partial(portal.call, analyst.look_up), index.lines_at, between, index.last)


def _of_broker(source: Source, stack: ExitStack) -> IndexedLog:
    temporary = Path(stack.enter_context(TemporaryDirectory(prefix="midgard-index-")))
    portal = stack.enter_context(start_blocking_portal())
    reached = stack.enter_context(portal.wrap_async_context_manager(reach(source)))
    analyst = stack.enter_context(
        portal.wrap_async_context_manager(analyst_for(reached, temporary))
    )
    lines_at = partial(_lines_at, portal, RecordLog(reached.bus, reached.world))
    between = partial(lines_between, BrokerLogs(portal, reached.bus, reached.world).lines_after)
    return IndexedLog(partial(portal.call, analyst.look_up), lines_at, between, reached.position)


def _lines_at(
    portal: BlockingPortal, log: RecordLog, positions: Sequence[int]
) -> Iterator[tuple[bytes, bytes]]:
    for start in range(0, len(positions), _RECORDS_PER_CALL):
        some = positions[start : start + _RECORDS_PER_CALL]
        lines = portal.call(log.lines_at, {*some, *(each - 1 for each in some)} - {0})
        yield from ((lines.get(position - 1, b""), lines[position]) for position in some)
