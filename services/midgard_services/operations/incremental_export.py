"""Keeps a folder of Parquet files up to date, with a folder for each SQL view.

A view of history gains one file for each run, with only the new rows. Every other view's one file
is replaced. The manifest is written last, so a run that is cut short is simply done again.
"""

import asyncio
import glob
import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final, NamedTuple

import msgspec

from midgard_contracts.chain import hash_of
from midgard_projections.analysis.edition import connect_in_memory
from midgard_projections.analysis.schema import growing_views
from midgard_services.infra.bus import RecordLog
from midgard_services.infra.nats_server.files import claim, write_private
from midgard_services.operations.errors import ToolError
from midgard_services.operations.snapshot import write_snapshot
from midgard_services.operations.sources.archive_index import open_index
from midgard_services.operations.sources.projection import reach
from midgard_services.operations.sources.source import Source

MANIFEST: Final = "manifest.json"
_LOCK_FILE: Final = ".lock"
_DRAFT_PREFIX: Final = ".draft-"
_WHOLE: Final = "all.parquet"


class Manifest(msgspec.Struct, frozen=True):
    """What the folder holds. `generation` grows whenever the history in it is written anew.

    `first_hash` tells the world from any other. A `position` of 0 means that it is being written.
    """

    first_hash: str
    generation: int = 0
    epoch: int = 0
    position: int = 0
    hash: str = ""
    as_of_ms: int = 0
    erased_position: int = 0
    columns: dict[str, list[str]] = {}


class Exported(NamedTuple):
    """`why_whole` is the reason that all history was written, or empty if only its end was."""

    manifest: Manifest
    why_whole: str


def export_increment(source: Source, out: Path) -> Exported:
    if not out.parent.is_dir():
        raise ToolError(f"There is no folder {out.parent}.")
    if out.exists() and not (out / _LOCK_FILE).exists() and (out.is_file() or any(out.iterdir())):
        raise ToolError(f"{out} is not an incremental export. Choose a new or an empty folder.")
    out.mkdir(mode=0o700, exist_ok=True)
    with claim(out / _LOCK_FILE, f"The export {out}"):
        for left_over in out.glob(f"{_DRAFT_PREFIX}*"):
            shutil.rmtree(left_over)
        with TemporaryDirectory(prefix=_DRAFT_PREFIX, dir=out) as drafts:
            return _export(source, out, Path(drafts))


def _export(source: Source, out: Path, drafts: Path) -> Exported:
    old = _read_manifest(out)
    first_hash, last_hash = _hashes_at(source, 1, max(1, old.position if old else 1))
    if old and old.first_hash != first_hash:
        raise ToolError(f"{out} holds another world. Choose another folder.")
    old = old or Manifest(first_hash)
    new = _draft(source, drafts / "new", old, old.position)
    if new.position < old.position and new.epoch <= old.epoch:
        raise ToolError(
            f"{out} reaches position {old.position}, and this source ends at {new.position}."
            " Name a later source, or another folder."
        )
    why_whole, tables, after = _why_whole(old, new, last_hash), drafts / "new", old.position
    if why_whole:
        if after:
            tables, after = drafts / "whole", 0
            new = _draft(source, tables, old, after)
        new = msgspec.structs.replace(new, generation=old.generation + 1)
        _write_manifest(out, Manifest(first_hash, old.generation, columns=old.columns))
        for view in {*old.columns, *new.columns}:
            for part in (out / view).glob("*.parquet"):
                part.unlink()
    for view in new.columns:
        _put(tables / f"{view}.parquet", out / view, after)
    _write_manifest(out, new)
    return Exported(new, why_whole)


def _why_whole(old: Manifest, new: Manifest, hash_there: str) -> str:
    if not old.position:
        return "the folder had no complete export"
    if hash_there != old.hash:
        return "a restore dropped records that had been exported"
    if new.erased_position != old.erased_position:
        return "a player was erased, which changes names in the past"
    return "the views have other columns now" if new.columns != old.columns else ""


def _put(table: Path, folder: Path, after: int) -> None:
    """A part is named by where it starts, so a repeated run replaces it."""
    folder.mkdir(exist_ok=True)
    if folder.name not in growing_views():
        table.replace(folder / _WHOLE)
    elif not after or _has_rows(table):
        table.replace(folder / f"after-{after:012}.parquet")


def _has_rows(table: Path) -> bool:
    with closing(connect_in_memory()) as db:
        return bool(db.execute("FROM read_parquet(?) LIMIT 1", [_pattern(table)]).fetchall())


def _draft(source: Source, folder: Path, old: Manifest, after: int) -> Manifest:
    """Take a snapshot of what follows `after`, and describe it."""
    write_snapshot(source, folder, "parquet", after)
    with closing(connect_in_memory()) as db:
        columns = {}
        for table in sorted(folder.iterdir()):
            found = db.execute("DESCRIBE FROM read_parquet(?)", [_pattern(table)]).fetchall()
            columns[table.stem] = [f"{name} {kind}" for name, kind, *_ in found]
        stamp = "SELECT epoch, position, hash, as_of_ms, erased_position FROM read_parquet(?)"
        [world] = db.execute(stamp, [_pattern(folder / "world.parquet")]).fetchall()
    epoch, position, head, as_of_ms, erased = world
    return Manifest(
        old.first_hash, old.generation, epoch, position, head, as_of_ms, erased, columns
    )


def _pattern(path: Path) -> str:
    """DuckDB reads a path as a glob."""
    return glob.escape(str(path.absolute()))


def _hashes_at(source: Source, *positions: int) -> list[str]:
    """The hash of each of these records, or nothing where the log is too short."""

    async def from_broker() -> list[str]:
        async with reach(source) as reached:
            log = RecordLog(reached.bus, reached.world)
            return [await log.hash_at(position) or "" for position in positions]

    if not source.log:
        return asyncio.run(from_broker())
    with open_index(source) as index:
        return [
            hash_of(next(index.lines_at([position]))[1]) if position <= index.last else ""
            for position in positions
        ]


def _read_manifest(out: Path) -> Manifest | None:
    try:
        manifest = msgspec.json.decode((out / MANIFEST).read_bytes(), type=Manifest)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError as error:
        cure = "Delete it, and the next run writes everything again."
        raise ToolError(f"{out / MANIFEST} is damaged: {error}. {cure}") from None
    names = (name for name in manifest.columns if name.isidentifier())
    return msgspec.structs.replace(manifest, columns={n: manifest.columns[n] for n in names})


def _write_manifest(out: Path, manifest: Manifest) -> None:
    write_private(out / MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
