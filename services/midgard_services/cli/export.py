"""`midgard export`: a world's logs as an archive."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from midgard_contracts.chain import ChainError, ChainReader, Link
from midgard_contracts.records import WORLD_LOG
from midgard_services.cli.source_options import DataOption, LogOption, NatsOption, WorldOption
from midgard_services.infra.archive import HoldLogError, write_archive
from midgard_services.infra.nats_server.datafolder import LOCK_FILE, OPERATOR_TOKEN_FILE, DataFolder
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.source import Source, open_logs, with_progress

OutOption = Annotated[
    Path,
    typer.Option(
        "--out",
        metavar="FILE",
        envvar="MIDGARD_OUT",
        help="The archive to write, gzipped if its name ends in .gz.",
    ),
]


def export(
    out: OutOption,
    log: LogOption = None,
    data: DataOption = None,
    nats: NatsOption = None,
    world: WorldOption = None,
) -> None:
    """Write the logs of a world and its holds as JSON Lines. Keep the file from players."""
    source = Source.choose(log, data, nats, world)
    _spare_the_source(source, out)
    with open_logs(source) as logs, closing(with_progress(logs, "Exporting")) as entries:
        heads = write_archive(out, logs.world, _verified(entries))
    head = heads.pop(WORLD_LOG)
    typer.echo(f"Wrote {head.position:,} records of {logs.world} to {out}.")
    if heads:
        records = sum(each.position for each in heads.values())
        typer.echo(f"Holds: {len(heads):,}, with {records:,} records.")
    typer.echo(f"Head: {head.position}:{head.hash}")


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


def _spare_the_source(source: Source, out: Path) -> None:
    target = Path(os.path.realpath(out))
    if source.log and target == Path(os.path.realpath(source.log)):
        raise ToolError(f"{out} is the archive being read. Give --out another name.")
    if source.data and _is_kept_by(target, Path(os.path.realpath(source.data))):
        raise ToolError(f"{out} is part of the data folder being read. Give --out another place.")


def _is_kept_by(path: Path, data: Path) -> bool:
    folder = DataFolder(data)
    kept = (folder.broker, folder.projections, data / LOCK_FILE, data / OPERATOR_TOKEN_FILE)
    return any(path.is_relative_to(part) for part in kept)
