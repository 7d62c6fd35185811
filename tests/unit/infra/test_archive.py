"""Archives: what is written, and how every kind of harmed or wrong file is read."""

import codecs
import gzip
import json

import pytest

from midgard_contracts.chain import EMPTY, Link, hash_of, seal
from midgard_services.infra.archive import (
    ArchiveError,
    DamagedArchiveError,
    open_archive,
    reader,
    write_archive,
)


def chain(log, length):
    lines, previous = [], EMPTY.hash
    for position in range(1, length + 1):
        link, line = seal(Link(log=log, position=position), previous)
        lines.append(line)
        previous = link.hash
    return lines


LINES = chain("world", 5)


@pytest.fixture
def path(tmp_path):
    write_archive(tmp_path / "main.jsonl", "main", LINES)
    return tmp_path / "main.jsonl"


def read(path):
    with open_archive(path) as archive:
        return [line for _, line in archive.entries()]


def test_an_archive_is_a_header_the_stored_lines_and_a_trailer(path):
    header, *lines, trailer = path.read_bytes().splitlines()
    assert header == b'{"archive":"midgard","format":1,"world":"main"}'
    assert lines == LINES
    assert json.loads(trailer) == {"heads": {"world": {"position": 5, "hash": hash_of(LINES[4])}}}
    assert path.stat().st_mode & 0o777 == 0o600


def test_logs_share_an_archive(path):
    hold = chain("hold:7", 2)
    heads = write_archive(path, "north", [*LINES[:2], hold[0], *LINES[2:], hold[1]])
    assert {log: head.position for log, head in heads.items()} == {"world": 5, "hold:7": 2}
    with open_archive(path) as archive:
        assert archive.world == "north"
        assert [line for log, line in archive.entries() if log == "hold:7"] == hold


def test_gzip_has_no_name_or_time_in_it(path, tmp_path):
    write_archive(tmp_path / "a.gz", "main", LINES)
    packed = (tmp_path / "a.gz").read_bytes()
    assert packed[3:8] == bytes(5)
    assert gzip.decompress(packed) == path.read_bytes()


@pytest.mark.parametrize("name", ["missing/a.jsonl", ".", "main.jsonl/a.jsonl", "a" * 300])
def test_an_unwritable_path_is_reported_before_any_line_is_taken(path, name):
    lines = iter(LINES)
    with pytest.raises(ArchiveError, match="Cannot write"):
        write_archive(path.parent / name, "main", lines)
    assert list(lines) == LINES


def test_a_failed_write_leaves_the_old_file_and_no_draft(path):
    with pytest.raises(ArchiveError, match="line 3 is no stored record"):
        write_archive(path, "main", [LINES[0], b"{}"])
    assert read(path) == LINES
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    "change",
    [
        gzip.compress,
        lambda text: codecs.BOM_UTF8 + text,
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text + b"\n \r\n\n",
        lambda text: text.rstrip(),
        lambda text: text.replace(b"\n", b"\r\n" * 100),
        lambda text: gzip.compress(codecs.BOM_UTF8 + text.replace(b"\n", b"\r\n")),
    ],
)
def test_what_a_transfer_adds_makes_no_difference(path, change):
    path.write_bytes(change(path.read_bytes()))
    assert read(path) == LINES


@pytest.mark.parametrize("blank", [b"\n", b" " * 1_023 + b"\n"], ids=["lines", "spaces"])
@pytest.mark.parametrize("lines_before", [0, 3, 7])
def test_gigabytes_of_blanks_are_refused_at_their_start(path, blank, lines_before):
    start = b"".join(path.read_bytes().splitlines(keepends=True)[:lines_before])
    megabyte = gzip.compress(blank * (2**20 // len(blank)))
    path.write_bytes(gzip.compress(start) + megabyte * 5_000)
    with pytest.raises(ArchiveError, match="too many blank lines or spaces"):
        read(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"name,score\n", "not the header of a Midgard archive"),
        (b"\x89PNG\xff\x00", "not the header of a Midgard archive"),
        (b"[" * 5_000, "not the header of a Midgard archive"),
        ('{"archive":"midgard"}'.encode("utf-16"), "UTF-16"),
        (b'{"archive":"midgard","format":2}\n', "format 2.*newer release"),
    ],
    ids=["empty", "csv", "binary", "nested", "utf-16", "newer"],
)
def test_a_wrong_file_is_named_as_such(path, content, cause):
    path.write_bytes(content)
    with pytest.raises(ArchiveError, match=f"line 1: .*{cause}"):
        read(path)


@pytest.mark.parametrize(
    ("change", "line", "position", "cause"),
    [
        (lambda text: text[: text.index(LINES[2]) + 95], 4, 3, "cut short"),
        (lambda text: text[: text.index(LINES[2])], 4, 3, "found the end of the file"),
        (lambda text: text.replace(LINES[1], b"\x00\xff"), 3, 2, "damaged line"),
        (lambda text: text.replace(LINES[4] + b"\n", b""), 6, 5, "trailer says"),
        (lambda text: text + text, 8, 6, "more after the trailer"),
        (lambda text: gzip.compress(text)[:-4], 8, 6, "compressed data is cut short"),
        (lambda text: gzip.compress(text)[:-8] + bytes(8), 8, 6, "compressed data is damaged"),
    ],
)
def test_damage_is_given_its_line_position_and_cause(path, change, line, position, cause):
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(DamagedArchiveError, match=f"line {line}: .*{cause}") as caught:
        read(path)
    assert caught.value.position == position


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_no_truncation_goes_unnoticed(path, pack):
    whole = pack(path.read_bytes().rstrip())
    for length in range(len(whole)):
        path.write_bytes(whole[:length])
        with pytest.raises((ArchiveError, DamagedArchiveError), match="line"):
            read(path)


def test_a_line_has_a_bound(path, monkeypatch):
    monkeypatch.setattr(reader, "MAX_LINE_BYTES", 80)
    with pytest.raises(DamagedArchiveError, match="line 2: the line is longer than 80 bytes"):
        read(path)
