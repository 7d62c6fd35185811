"""Where a command reads a world's log from: an archive, a data folder or a NATS server."""

import os
import re
import sys
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Final, Self, TypeVar

from rich.console import Console
from rich.progress import Progress

from midgard_contracts.chain import ChainError
from midgard_contracts.records import WORLD_LOG
from midgard_contracts.wire import WORLD_NAME_PATTERN
from midgard_services.infra.archive import DamagedArchiveError, HoldLogError, open_archive
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.logs import ArchiveLogs, Logs

DEFAULT_WORLD: Final = "main"
_VARIABLES: Final = ("MIDGARD_LOG", "MIDGARD_DATA", "MIDGARD_NATS")
_LINES_PER_UPDATE: Final = 500

T = TypeVar("T")


def checked_world(name: str) -> str:
    if not re.fullmatch(WORLD_NAME_PATTERN, name):
        raise ToolError(
            f"{name!r} is not a world's name, which is up to 40 small letters, digits, - and _,"
            " and begins with a letter or digit."
        )
    return name


@dataclass(frozen=True)
class Source:
    """Exactly one of `log`, `data` and `nats`. With no `world`: an archive's own, or `main`."""

    log: Path | None = None
    data: Path | None = None
    nats: str | None = None
    world: str | None = None

    @classmethod
    def choose(
        cls, log: Path | None, data: Path | None, nats: str | None, world: str | None
    ) -> Self:
        """The source that the options name, or else the one that the environment names."""
        names: tuple[str, ...] = ("--log", "--data", "--nats")
        if not (log or data or nats):
            names = _VARIABLES
            file, folder, nats = (os.environ.get(name) or None for name in names)
            log, data = Path(file) if file else None, Path(folder) if folder else None
        given = [name for name, value in zip(names, (log, data, nats), strict=True) if value]
        if len(given) != 1:
            cause = f"{' and '.join(given)} each name a source" if given else "No source is named"
            raise ToolError(f"{cause}. Give one of --log FILE, --data DIR and --nats URL.")
        if world is None and not log:
            world = os.environ.get("MIDGARD_WORLD") or None
        return cls(log, data, nats, None if world is None else checked_world(world))


def read_lines(source: Source) -> Generator[bytes, None, None]:
    """The world log's stored lines, up to its head at the start, for a `ChainReader` to verify.

    Close the generator to stop early: it may be running a stopped folder's broker.
    """
    with open_logs(source) as logs:
        yield from world_lines(logs, "Reading")


@contextmanager
def open_logs(source: Source) -> Iterator[Logs]:
    if source.log is None:
        # Reading an archive does not pay for the broker's libraries.
        from midgard_services.operations.sources.broker_logs import open_broker

        with open_broker(source.data, source.nats, source.world or DEFAULT_WORLD) as live:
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
    """Every log's lines, with a progress bar while they last if stderr is a terminal."""
    return _shown(logs.entries(), logs, verb)


def world_lines(logs: Logs, verb: str, after: int = 0) -> Generator[bytes, None, None]:
    """The world log's lines after a position, likewise."""
    return _shown(logs.lines_after(after), logs, verb)


def _shown(items: Generator[T, None, None], logs: Logs, verb: str) -> Generator[T, None, None]:
    with closing(items):
        if not sys.stderr.isatty():
            yield from items
            return
        with Progress(console=Console(stderr=True), transient=True) as progress:
            task = progress.add_task(f"{verb} {logs.world}", total=None)
            for count, item in enumerate(items):
                if count % _LINES_PER_UPDATE == 0 and (share := logs.share_read()) is not None:
                    progress.update(task, total=1, completed=share)
                yield item
