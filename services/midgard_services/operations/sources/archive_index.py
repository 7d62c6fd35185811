"""An archive's projection, and a copy of its lines that can be entered anywhere, made once.

They are kept in the user's cache, under the archive's path, size and time of change. They hold the
world's seed and every army, so only their owner may read them.
"""

import asyncio
import os
import shutil
from bisect import bisect_left
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import lru_cache, partial
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, Final

import msgspec
import zstandard

from midgard_contracts.records import WORLD_LOG
from midgard_contracts.state.snapshot import SnapshotError
from midgard_projections.store.database import DatabaseUnfitError, schema_digest
from midgard_services.operations.audit.snapshots import default_folder
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.reading import open_logs, with_progress
from midgard_services.operations.sources.source import Source
from midgard_services.projector.offline import project_entries

MAX_KEPT: Final = 3
_BLOCK_BYTES: Final = 256 * 1024
_LINES_FILE: Final = "lines.zst"
_CONTENTS_FILE: Final = "contents.json"


class _Contents(msgspec.Struct):
    """Each block of lines has the position of its last line, and the offset of its end."""

    world: str
    blocks: list[tuple[int, int]]


class ArchiveIndex:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        contents = msgspec.json.decode((folder / _CONTENTS_FILE).read_bytes(), type=_Contents)
        self.world, self._blocks = contents.world, [(0, 0), *contents.blocks]
        self.last = self._blocks[-1][0]

    def lines_at(self, positions: Sequence[int]) -> Iterator[tuple[bytes, bytes]]:
        with (self.folder / _LINES_FILE).open("rb") as file:
            block = lru_cache(2)(partial(self._block, file))

            def line(position: int) -> bytes:
                number = bisect_left(self._blocks, (position, 0))
                return block(number)[position - self._blocks[number][0] - 1] if position else b""

            for position in positions:
                yield line(position - 1), line(position)

    def lines_after(self, position: int) -> Generator[bytes, None, None]:
        with (self.folder / _LINES_FILE).open("rb") as file:
            for number in range(bisect_left(self._blocks, (position + 1, 0)), len(self._blocks)):
                yield from self._block(file, number)[position - self._blocks[number][0] :]
                position = self._blocks[number][0]

    def _block(self, file: BinaryIO, number: int) -> list[bytes]:
        start, end = self._blocks[number - 1][1], self._blocks[number][1]
        file.seek(start)
        return zstandard.decompress(file.read(end - start)).split(b"\n")


@contextmanager
def open_index(source: Source) -> Iterator[ArchiveIndex]:
    """The index of an archive. It is temporary for a pipe, or if the cache cannot be used."""
    if folder := _cache_folder(source):
        if not (folder / _CONTENTS_FILE).exists():
            with TemporaryDirectory(dir=folder.parent, prefix=".") as draft:
                _build(source, Path(draft, "index"))
                with suppress(OSError):  # Another process has made it meanwhile.
                    Path(draft, "index").rename(folder)
        folder.touch()
        _evict(folder.parent)
        try:
            yield ArchiveIndex(folder)
        except (DatabaseUnfitError, SnapshotError, zstandard.ZstdError) as error:
            shutil.rmtree(folder)
            raise ToolError(
                f"The archive's index was damaged ({error}), and is deleted. Ask again."
            ) from None
        return
    with TemporaryDirectory(prefix="midgard-index-") as temporary:
        _build(source, Path(temporary, "index"))
        yield ArchiveIndex(Path(temporary, "index"))


def _cache_folder(source: Source) -> Path | None:
    cache, path = default_folder(), source.log
    if cache is None or path is None or not path.is_file():
        return None
    status = path.stat()
    identity = path.resolve(), status.st_size, status.st_mtime_ns, status.st_ctime_ns, source.world
    key = sha256(f"{identity} {version('midgard-backend')} {schema_digest()}".encode()).hexdigest()
    try:
        (cache / "indexes").mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError:
        return None
    return cache / "indexes" / key[:32] if os.access(cache / "indexes", os.W_OK) else None


def _evict(indexes: Path) -> None:
    kept = sorted(indexes.glob("[!.]*"), key=lambda each: each.stat().st_mtime, reverse=True)
    for folder in kept[MAX_KEPT:]:
        shutil.rmtree(folder, ignore_errors=True)


def _build(source: Source, folder: Path) -> None:
    folder.mkdir(mode=0o700)
    with (
        open_logs(source) as logs,
        closing(with_progress(logs, "Indexing")) as entries,
        (folder / _LINES_FILE).open("wb") as file,
    ):
        contents = _Contents(logs.world, [])
        asyncio.run(project_entries(_copying(entries, file, contents.blocks), folder))
    (folder / _CONTENTS_FILE).write_bytes(msgspec.json.encode(contents))


def _copying(
    entries: Iterator[tuple[str, bytes]], file: BinaryIO, blocks: list[tuple[int, int]]
) -> Iterator[tuple[str, bytes]]:
    lines: list[bytes] = []
    size = position = 0
    compressor = zstandard.ZstdCompressor(write_checksum=True)

    def write() -> None:
        file.write(compressor.compress(b"\n".join(lines)))
        blocks.append((position, file.tell()))
        lines.clear()

    for log, line in entries:
        yield log, line
        if log == WORLD_LOG:
            lines.append(line)
            size, position = size + len(line), position + 1
            if size >= _BLOCK_BYTES:
                write()
                size = 0
    if lines:
        write()
