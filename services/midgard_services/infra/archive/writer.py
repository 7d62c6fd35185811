"""Writes an archive, whole or not at all."""

import gzip
import io
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Final

import msgspec

from midgard_contracts.chain import Head
from midgard_services.infra.archive.errors import ArchiveError
from midgard_services.infra.archive.layout import (
    FORMAT,
    MAGIC,
    MAX_LINE_BYTES,
    Header,
    Heads,
    Trailer,
    log_of,
)

_GZIP_LEVEL: Final = 6


def write_archive(path: Path, world: str, lines: Iterable[bytes]) -> dict[str, Head]:
    """Write stored lines, each log's from its first, and return the logs' heads.

    A path that cannot be written is reported before the first line is asked for. If anything
    fails, `lines` included, whatever was at `path` stays as it was.
    """
    tally = Heads()
    try:
        with _replacing(path) as file, _packing(file, path) as out:
            out.write(msgspec.json.encode(Header(MAGIC, FORMAT, world)) + b"\n")
            for number, line in enumerate(lines, start=2):
                log = log_of(line)
                if log is None or len(line) > MAX_LINE_BYTES or b"\n" in line:
                    raise ArchiveError(f"Cannot write {path}: line {number} is no stored record.")
                tally.add(log, line)
                out.write(line + b"\n")
            out.write(msgspec.json.encode(Trailer(tally.heads())) + b"\n")
    except OSError as error:
        raise ArchiveError(f"Cannot write {path}: {error.strerror or error}.") from error
    return tally.heads()


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    """A private draft, which takes the place of `path` once it is safely on disk."""
    if path.exists() and not path.is_file():
        raise ArchiveError(f"Cannot write {path}: it is a folder or a device. Name a file.")
    target = Path(os.path.realpath(path))  # replace what a link leads to, not the link
    descriptor, draft = tempfile.mkstemp(dir=target.parent, prefix=".midgard-", suffix=".part")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(target)
    finally:
        Path(draft).unlink(missing_ok=True)
    with suppress(OSError), ExitStack() as stack:  # not every file system can sync a folder
        folder = os.open(target.parent, os.O_RDONLY)
        stack.callback(os.close, folder)
        os.fsync(folder)


@contextmanager
def _packing(file: BinaryIO, path: Path) -> Iterator[BinaryIO]:
    if path.suffix.lower() != ".gz":
        yield file
        return
    # With no name and no time in the gzip header, the same lines give the same bytes.
    with io.BufferedWriter(gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0)) as packed:
        yield packed
