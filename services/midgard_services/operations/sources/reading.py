"""Opens a source's logs for reading, and shows progress while they are read."""

import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import Final, TypeVar

from rich.console import Console
from rich.progress import Progress

from midgard_contracts.chain import ChainError
from midgard_contracts.records import WORLD_LOG
from midgard_services.infra.archive import DamagedArchiveError, HoldLogError, open_archive
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.logs import ArchiveLogs, Logs
from midgard_services.operations.sources.source import Source

_LINES_PER_UPDATE: Final = 500

T = TypeVar("T")


@contextmanager
def open_logs(source: Source) -> Iterator[Logs]:
    if source.log is None:
        # Imported here, so that reading an archive does not load the NATS client.
        from midgard_services.operations.sources.broker_logs import open_broker

        with open_broker(source) as live:
            yield live
        return
    with open_archive(source.log) as archive:
        if source.world not in (None, archive.world):
            raise ToolError(f"{source.log} holds the world {archive.world}, not {source.world}.")
        logs = ArchiveLogs(source.log, archive)
        try:
            yield logs
        except DamagedArchiveError:
            raise
        except ChainError as error:
            log = error.log if isinstance(error, HoldLogError) else WORLD_LOG
            placed = ChainError(error.position, logs.locate(log, error.position, error.cause))
            raise (placed if log == WORLD_LOG else HoldLogError(log, placed)) from None


def with_progress(logs: Logs, verb: str) -> Generator[tuple[str, bytes], None, None]:
    """Yield the lines of every log, with a progress bar if stderr is a terminal."""
    return _shown(logs.entries(), f"{verb} {logs.world}", lambda _: logs.share_read())


def world_lines(logs: Logs, verb: str, after: int = 0) -> Generator[bytes, None, None]:
    """Yield the world log's lines after a position, with the same progress bar."""
    return _shown(logs.lines_after(after), f"{verb} {logs.world}", lambda _: logs.share_read())


def lines_between(
    lines_after: Callable[[int], Generator[bytes, None, None]], first: int, last: int
) -> Generator[bytes, None, None]:
    """Yield the lines from `first` to `last`, with the same progress bar."""
    total = last - first + 1
    with closing(_shown(lines_after(first - 1), "Reading", lambda read: read / total)) as lines:
        yield from islice(lines, total)


def _shown(
    items: Generator[T, None, None], label: str, share_after: Callable[[int], float | None]
) -> Generator[T, None, None]:
    with closing(items):
        if not sys.stderr.isatty():
            yield from items
            return
        with Progress(console=Console(stderr=True), transient=True) as progress:
            task = progress.add_task(label, total=None)
            for count, item in enumerate(items):
                if count % _LINES_PER_UPDATE == 0 and (share := share_after(count)) is not None:
                    progress.update(task, total=1, completed=share)
                yield item
