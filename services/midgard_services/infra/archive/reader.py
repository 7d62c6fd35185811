"""Reads an archive as a stream, and says where and why one cannot be read."""

import codecs
import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Final

import msgspec
from msgspec import Struct

from midgard_contracts.chain import EMPTY
from midgard_contracts.records import WORLD_LOG
from midgard_services.infra.archive.errors import ArchiveError, DamagedArchiveError
from midgard_services.infra.archive.layout import (
    FORMAT,
    MAGIC,
    MAX_LINE_BYTES,
    Header,
    Heads,
    Preamble,
    Trailer,
    decoded,
    log_of,
)

# Blank lines and spaces compress a thousandfold, so a small file could hold hours of them. An
# archive may have this many bytes of them, and one more for every 16 bytes of its other text.
FREE_BLANK_BYTES: Final = 256 * 1024
_TEXT_PER_BLANK: Final = 16

_GZIP_MAGIC: Final = b"\x1f\x8b"
_UTF16_MARKS: Final = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@contextmanager
def open_archive(path: Path) -> Iterator["Archive"]:
    with ExitStack() as stack:
        try:
            file = stack.enter_context(path.open("rb"))
            packed = file.peek(len(_GZIP_MAGIC)).startswith(_GZIP_MAGIC)
        except OSError as error:
            raise _cannot_read(path, error) from error
        text = stack.enter_context(gzip.GzipFile(fileobj=file)) if packed else file
        yield Archive(path, file, text)


class Archive:
    """An open archive. Its header has been read, and `entries` can be gone through once."""

    def __init__(self, path: Path, file: io.BufferedReader, text: io.BufferedIOBase) -> None:
        self._path = path
        self._file = file
        self._tally = Heads()
        self._number = 0
        self._lines = self._read_lines(text)
        self.world = self._read_header()

    def entries(self) -> Iterator[tuple[str, bytes]]:
        """Each stored line with its log's name. The trailer is checked after the last of them."""
        for line in self._lines:
            if (log := log_of(line)) is None:
                self._check_trailer(line)
                break
            self._tally.add(log, line)
            yield log, line
        else:
            raise self._damage("expected a record or the trailer, found the end of the file")
        if next(self._lines, None) is not None:
            raise self._damage("expected the end of the file, found more after the trailer")

    @property
    def line_number(self) -> int:
        """That of the line read last."""
        return self._number

    def share_read(self) -> float | None:
        """How much of the file has been read, from 0 to 1. A pipe cannot tell."""
        size = os.fstat(self._file.fileno()).st_size
        return self._file.tell() / size if size and self._file.seekable() else None

    def _read_lines(self, text: io.BufferedIOBase) -> Iterator[bytes]:
        """The lines that are not blank, without what an editor or a transfer may have added."""
        blanks_left = FREE_BLANK_BYTES
        while True:
            self._number += 1
            try:
                raw = text.readline(MAX_LINE_BYTES + len(b"\r\n") + 1)
            except EOFError:
                raise self._damage("the compressed data is cut short") from None
            except (gzip.BadGzipFile, zlib.error) as error:
                raise self._damage(f"the compressed data is damaged ({error})") from None
            except OSError as error:
                raise _cannot_read(self._path, error) from error
            if not raw:
                return
            if len(raw) > MAX_LINE_BYTES + len(b"\r\n"):
                cause = f"the line is longer than {MAX_LINE_BYTES:,} bytes"
                raise self._wrong(cause) if self._number == 1 else self._damage(cause)
            if self._number == 1:
                raw = raw.removeprefix(codecs.BOM_UTF8)
            line = raw.strip()
            blanks_left += len(line) // _TEXT_PER_BLANK - (len(raw) - len(line))
            if blanks_left < 0:
                raise self._wrong("the file has too many blank lines or spaces to be an archive")
            if not line:
                continue
            if not raw.endswith(b"\n") and log_of(line) and decoded(line, Struct) is None:
                raise self._damage("the file is cut short in the middle of a record")
            yield line

    def _read_header(self) -> str:
        line = next(self._lines, None)
        if line is None:
            raise ArchiveError(f"{self._path}, line 1: the file is empty.")
        if line.startswith(_UTF16_MARKS):
            raise self._wrong("the text is UTF-16, and an archive is UTF-8")
        if b"}\r{" in line:
            raise self._wrong("the lines end in CR alone, and an archive's end in LF or CRLF")
        preamble = decoded(line, Preamble)
        if preamble is None and log_of(line):
            raise self._damage("expected the header, found a record")
        if preamble is None or preamble.archive != MAGIC:
            raise self._wrong("this is not the header of a Midgard archive")
        if preamble.format > FORMAT:
            raise ArchiveError(
                f"{self._path}, line {self._number}: the archive has format {preamble.format}, "
                f"and this release reads up to {FORMAT}. Use a newer release."
            )
        try:
            return msgspec.json.decode(line, type=Header).world
        except (msgspec.DecodeError, UnicodeError) as error:
            raise self._damage(f"the header is damaged ({error})") from None

    def _check_trailer(self, line: bytes) -> None:
        trailer = decoded(line, Trailer)
        if trailer is None:
            raise self._damage("expected a record or the trailer, found a damaged line")
        heads = self._tally.heads()
        for log in heads | trailer.heads:
            last, claimed = heads.get(log, EMPTY), trailer.heads.get(log, EMPTY)
            if last.position != claimed.position:
                position = max(0, min(last.position, claimed.position)) + 1
                cause = f"at position {claimed.position}, but it ends at {last.position}"
            elif last.hash != claimed.hash:
                position = last.position
                cause = f"with the hash {claimed.hash[:64]!r}, but it ends with {last.hash!r}"
            else:
                continue
            cause = f"the trailer says that the log {log[:40]!r} ends {cause}"
            raise DamagedArchiveError(self._path, self._number, log, position, cause)

    def _damage(self, cause: str) -> DamagedArchiveError:
        position = self._tally.count(WORLD_LOG) + 1
        return DamagedArchiveError(self._path, self._number, WORLD_LOG, position, cause)

    def _wrong(self, cause: str) -> ArchiveError:
        return ArchiveError(
            f"{self._path}, line {self._number}: {cause}. Name a file that `midgard export` wrote."
        )


def _cannot_read(path: Path, error: OSError) -> ArchiveError:
    return ArchiveError(f"Cannot read {path}: {error.strerror or error}.")
