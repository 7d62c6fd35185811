"""Runs a backup: one round of copying, or a round every second until interrupted."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path
from typing import Final, Protocol

from midgard_services.infra.bus import BusError, connect
from midgard_services.infra.nats_server import DataFolder, running_url
from midgard_services.operations.backup.copier import Copier, Round
from midgard_services.operations.backup.folder import BackupFolder
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.broker import connected
from midgard_services.operations.sources.source import Source

ROUND_EVERY_S: Final = 1.0


class Reporter(Protocol):
    def tell(self, done: Round) -> None:
        """Called after each round."""

    def tell_trouble(self, cause: str) -> None:
        """Called when the broker cannot be reached. The backup then tries again."""


def back_up_once(source: Source, to: Path) -> Round:
    folder = _folder_outside(source, to)
    with folder.lock():
        return asyncio.run(_copy_once(source, folder))


def back_up_continuously(source: Source, to: Path, reporter: Reporter) -> None:
    folder = _folder_outside(source, to)
    with folder.lock(), suppress(KeyboardInterrupt):
        asyncio.run(_follow(source, folder, reporter))


def _folder_outside(source: Source, to: Path) -> BackupFolder:
    if source.data and Path(os.path.realpath(to)).is_relative_to(os.path.realpath(source.data)):
        raise ToolError(f"{to} is in the data folder, and would be lost with it. Name another.")
    return BackupFolder(to)


async def _copy_once(source: Source, folder: BackupFolder) -> Round:
    async with connected(source, "backup") as bus:
        with Copier(bus, folder) as copier:
            return await copier.copy()


async def _follow(source: Source, folder: BackupFolder, reporter: Reporter) -> None:
    while True:
        try:
            # Never start a stopped folder's broker here, or its own server could not start.
            url = running_url(DataFolder(source.data).broker) if source.data else source.nats
            if url is None:
                raise BusError(f"No server runs on {source.data}.")
            await _follow_connection(url, folder, reporter)
        except BusError as error:
            reporter.tell_trouble(str(error))
            await asyncio.sleep(ROUND_EVERY_S)


async def _follow_connection(url: str, folder: BackupFolder, reporter: Reporter) -> None:
    async with connect(url, "backup") as bus:
        with Copier(bus, folder) as copier:
            while not bus.client.stats["reconnects"]:
                if not bus.connected:
                    raise BusError("The broker is away.")
                reporter.tell(await copier.copy())
                await asyncio.sleep(ROUND_EVERY_S)
