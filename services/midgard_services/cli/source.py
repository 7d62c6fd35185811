"""Where a command reads a world's log from: an archive, a data folder or a NATS server."""

import os
import sys
from collections.abc import AsyncIterator, Callable, Generator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Final, NamedTuple, Self

import typer
from anyio.from_thread import start_blocking_portal
from rich.console import Console
from rich.progress import Progress

from midgard_contracts.records import WORLD_LOG
from midgard_services.archive import open_archive
from midgard_services.cli.failure import CliError
from midgard_services.cli.options import checked_world

DEFAULT_WORLD: Final = "main"
_VARIABLES: Final = ("MIDGARD_LOG", "MIDGARD_DATA", "MIDGARD_NATS")
_LINES_PER_UPDATE: Final = 500


def _option(name: str, metavar: str, text: str) -> typer.models.OptionInfo:
    # `Source.choose` reads the variables, since it must know which values were typed.
    option: typer.models.OptionInfo = typer.Option(
        f"--{name}",
        metavar=metavar,
        help=f"{text} Or set MIDGARD_{name.upper()}.",
        rich_help_panel="Source",
    )
    return option


LogOption = Annotated[Path | None, _option("log", "FILE", "An archive, plain or gzipped.")]
DataOption = Annotated[Path | None, _option("data", "DIR", "A data folder, running or stopped.")]
NatsOption = Annotated[str | None, _option("nats", "URL", "A NATS server.")]
WorldOption = Annotated[
    str | None, _option("world", "NAME", f"The world: {DEFAULT_WORLD}, or an archive's own.")
]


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
            raise CliError(f"{cause}. Give one of --log FILE, --data DIR and --nats URL.")
        if world is None and not log:
            world = os.environ.get("MIDGARD_WORLD") or None
        return cls(log, data, nats, None if world is None else checked_world(world))


class Logs(NamedTuple):
    """An open source: each stored line with its log's name, and the share of them read so far."""

    world: str
    entries: Iterator[tuple[str, bytes]]
    share_read: Callable[[], float | None]


def read_lines(source: Source) -> Generator[bytes, None, None]:
    """The world log's stored lines, up to its head at the start, for a `ChainReader` to verify.

    Close the generator to stop early: it may be running a stopped folder's broker.
    """
    with open_logs(source) as logs, closing(with_progress(logs, "Reading")) as entries:
        yield from (line for log, line in entries if log == WORLD_LOG)


@contextmanager
def open_logs(source: Source) -> Iterator[Logs]:
    if source.log is None:
        with _open_broker(source) as logs:
            yield logs
        return
    with open_archive(source.log) as archive:
        if source.world not in (None, archive.world):
            raise CliError(f"{source.log} holds the world {archive.world}, not {source.world}.")
        yield Logs(archive.world, archive.entries(), archive.share_read)


@contextmanager
def _open_broker(source: Source) -> Iterator[Logs]:
    world = source.world or DEFAULT_WORLD
    read = 0

    def entries() -> Iterator[tuple[str, bytes]]:
        nonlocal read
        while read < last and (batch := portal.call(_next_batch, batches)) is not None:
            for line in batch[: last - read]:
                read += 1
                yield WORLD_LOG, line

    # The connection has a thread of its own, so that it stays alive however slow the reader is.
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(_batches(source, world)) as (last, batches),
    ):
        yield Logs(world, entries(), lambda: read / last)


@asynccontextmanager
async def _batches(
    source: Source, world: str
) -> AsyncIterator[tuple[int, AsyncIterator[list[bytes]]]]:
    """The position of the log's head, and its lines."""
    # Reading an archive does not pay for these.
    from midgard_services.broker import DataFolder, broker_url
    from midgard_services.bus import RecordLog, connect

    async with AsyncExitStack() as stack:
        url = source.nats or ""
        if source.data:
            url = await stack.enter_async_context(broker_url(DataFolder(source.data)))
        records = RecordLog(await stack.enter_async_context(connect(url, "reader")), world)
        head = await records.head()
        if not head.position:
            raise CliError(f"The world {world} has no records here. Name another with --world.")
        yield head.position, records.read(0)


async def _next_batch(batches: AsyncIterator[list[bytes]]) -> list[bytes] | None:
    return await anext(batches, None)


def with_progress(logs: Logs, verb: str) -> Generator[tuple[str, bytes], None, None]:
    """The entries, with a progress bar while they last if stderr is a terminal."""
    if not sys.stderr.isatty():
        yield from logs.entries
        return
    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task(f"{verb} {logs.world}", total=None)
        for count, entry in enumerate(logs.entries):
            if count % _LINES_PER_UPDATE == 0 and (share := logs.share_read()) is not None:
                progress.update(task, total=1, completed=share)
            yield entry
