"""`midgard backup`: a broker's worlds, holds and accounts, kept in another folder."""

import asyncio
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Final

import msgspec
import typer

from midgard_services.cli.printing import JsonOption, print_answer
from midgard_services.cli.source_options import DataOption, NatsOption
from midgard_services.infra.bus import BusError, connect
from midgard_services.infra.nats_server import DataFolder, running_url
from midgard_services.operations.backup.copier import Copied, Copier, Round
from midgard_services.operations.backup.folder import BackupFolder
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.target import Target

ROUND_EVERY_S: Final = 1.0
QUIET_FOR_S: Final = 60.0

ToOption = Annotated[
    Path,
    typer.Option("--to", metavar="DIR", envvar="MIDGARD_BACKUP", help="Best on another disk."),
]
FollowOption = Annotated[
    bool, typer.Option("--follow", help="Go on copying every second, through any outage.")
]


class Status(msgspec.Struct, frozen=True):
    """A dead disk would lose the last `lag_s` seconds. It is None until a round has gone well."""

    lag_s: float | None
    file: str | None
    worlds: list[Copied]
    new_entries: int
    trouble: list[str]


def backup(
    to: ToOption,
    data: DataOption = None,
    nats: NatsOption = None,
    follow: FollowOption = False,
    as_json: JsonOption = False,
) -> None:
    """Copy what is new of every world, hold and account. Keep the folder from players."""
    source, folder = Target.choose(data, nats), BackupFolder(to)
    if source.data and Path(os.path.realpath(to)).is_relative_to(os.path.realpath(source.data)):
        raise ToolError(f"{to} is in the data folder, and would be lost with it. Name another.")
    reporter = _Reporter(as_json)
    with folder.lock():
        if follow:
            with suppress(KeyboardInterrupt):
                asyncio.run(_follow(source, folder, reporter))
            return
        done = asyncio.run(_copy_once(source, folder))
    reporter.tell(done)
    if done.damaged:
        raise ToolError(f"Not backed up: {', '.join(done.damaged)}.")


async def _copy_once(source: Target, folder: BackupFolder) -> Round:
    async with source.connected("backup") as bus:
        with Copier(bus, folder) as copier:
            return await copier.copy()


async def _follow(source: Target, folder: BackupFolder, reporter: "_Reporter") -> None:
    while True:
        try:
            # To run a stopped folder's broker would keep its server from starting.
            url = running_url(DataFolder(source.data).broker) if source.data else source.nats
            if url is None:
                raise BusError(f"No server runs on {source.data}.")
            await _follow_connection(url, folder, reporter)
        except BusError as error:
            reporter.tell_trouble(str(error))
            await asyncio.sleep(ROUND_EVERY_S)


async def _follow_connection(url: str, folder: BackupFolder, reporter: "_Reporter") -> None:
    async with connect(url, "backup") as bus:
        with Copier(bus, folder) as copier:
            while not bus.client.stats["reconnects"]:
                if not bus.connected:
                    raise BusError("The broker is away.")
                reporter.tell(await copier.copy())
                await asyncio.sleep(ROUND_EVERY_S)


class _Reporter:
    """Prints whenever there is news, and else once a minute."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._safe_us: int | None = None
        self._told: tuple[object, float] = (None, 0.0)

    def tell(self, done: Round) -> None:
        trouble = [f"{world}: {cause}" for world, cause in done.damaged.items()]
        if not trouble:
            self._safe_us = done.began_us
        self._print(Status(self._lag_s(), done.file, done.worlds, done.new_entries, trouble))

    def tell_trouble(self, cause: str) -> None:
        self._print(Status(self._lag_s(), None, [], 0, [cause]))

    def _lag_s(self) -> float | None:
        return None if self._safe_us is None else round(time.time() - self._safe_us / 1e6, 3)

    def _print(self, status: Status) -> None:
        gist = (status.file, [each.hash for each in status.worlds], status.trouble)
        told, told_at = self._told
        if gist != told or status.new_entries or time.monotonic() - told_at > QUIET_FOR_S:
            self._told = (gist, time.monotonic())
            print_answer(status, _lines(status), self._as_json)
            sys.stdout.flush()


def _lines(status: Status) -> Iterator[str]:
    lag = "lag unknown" if status.lag_s is None else f"lag {status.lag_s:.1f} s"
    if status.file:
        worlds = (f"{w.world} to position {w.position} (+{w.new_records})" for w in status.worlds)
        yield f"{status.file}: {', '.join([*worlds, lag])}"
    for cause in status.trouble:
        yield f"NOT COPIED, {lag}: {cause}"
