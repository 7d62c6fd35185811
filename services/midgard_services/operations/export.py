"""Writes a world's logs to an archive, and verifies their hash chains on the way."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path

from midgard_contracts.chain import ChainError, ChainReader, Head, Link
from midgard_contracts.records import WORLD_LOG
from midgard_services.infra.archive import HoldLogError, write_archive
from midgard_services.infra.nats_server.datafolder import LOCK_FILE, OPERATOR_TOKEN_FILE, DataFolder
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.reading import open_logs, with_progress
from midgard_services.operations.sources.source import Source


def export_archive(
    source: Source, out: Path, screen: Callable[[Iterable[bytes]], Iterable[bytes]] = iter
) -> tuple[str, dict[str, Head]]:
    """Return the world's name, and the head of each log that was written.

    The lines pass through `screen`. If it raises an error, nothing is written.
    """
    _refuse_to_overwrite(source, out)
    with open_logs(source) as logs, closing(with_progress(logs, "Exporting")) as entries:
        return logs.world, write_archive(out, logs.world, screen(_verified(entries)))


def _verified(entries: Iterable[tuple[str, bytes]]) -> Iterator[bytes]:
    # Only the links are decoded, so that a newer release's records can be exported too.
    chains: dict[str, ChainReader[Link]] = defaultdict(lambda: ChainReader(Link))
    for log, line in entries:
        try:
            chains[log].read(line)
        except ChainError as error:
            raise (error if log == WORLD_LOG else HoldLogError(log, error)) from None
        yield line
    if WORLD_LOG not in chains:
        raise ToolError("The source holds no records of the world.")


def _refuse_to_overwrite(source: Source, out: Path) -> None:
    target = Path(os.path.realpath(out))
    if source.log and target == Path(os.path.realpath(source.log)):
        raise ToolError(f"{out} is the archive being read. Give --out another name.")
    if source.data and _belongs_to_folder(target, Path(os.path.realpath(source.data))):
        raise ToolError(f"{out} is part of the data folder being read. Give --out another place.")


def _belongs_to_folder(path: Path, data: Path) -> bool:
    folder = DataFolder(data)
    kept = (folder.broker, folder.projections, data / LOCK_FILE, data / OPERATOR_TOKEN_FILE)
    return any(path.is_relative_to(part) for part in kept)
