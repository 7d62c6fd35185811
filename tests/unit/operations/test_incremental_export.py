"""However an export grows, it ends up with the rows of a whole snapshot."""

from contextlib import closing

import duckdb
import pytest
from msgspec.structs import replace

from midgard_contracts.chain import seal
from midgard_contracts.events import EpochBegun, PlayerErased
from midgard_projections.analysis.schema import view_names
from midgard_services.infra.archive import write_archive
from midgard_services.operations import incremental_export
from midgard_services.operations.errors import ToolError
from midgard_services.operations.incremental_export import export_increment
from midgard_services.operations.snapshot import write_snapshot
from midgard_services.operations.sources.source import Source
from tests.support.editions import rows
from tests.support.eventful_round import eventful_round
from tests.support.scripted_log import ScriptedLog

pytestmark = pytest.mark.slow


@pytest.fixture
def source(tmp_path):
    def of(lines):
        path = tmp_path / f"{len(list(tmp_path.glob('*.jsonl')))}.jsonl"
        write_archive(path, "main", lines)
        return Source.choose(path, None, None, None)

    return of


def contents(folder, files):
    with closing(duckdb.connect()) as db:
        query = "SELECT t::VARCHAR FROM read_parquet(?) AS t ORDER BY 1"
        return {view: rows(db, query, f"{folder}/{view}{files}") for view in view_names()}


def then(record, *events, **changes):
    later = replace(record, hash="", position=record.position + 1, order=None, events=events)
    return seal(replace(later, **changes), record.hash)[1]


def test_it_adds_only_what_is_new_and_survives_being_cut_short(source, tmp_path, monkeypatch):
    lines, out = eventful_round().lines, tmp_path / "export"
    half, whole = len(lines) * 5 // 6, source(lines)
    assert export_increment(source(lines[:half]), out).why_whole
    [first] = (out / "events").iterdir()
    written = first.stat()

    with monkeypatch.context() as patch:
        patch.setattr(incremental_export, "_write_manifest", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            export_increment(source(lines[:-2]), out)
    manifest, why_whole = export_increment(whole, out)

    assert (manifest.position, manifest.generation, why_whole) == (len(lines), 1, "")
    assert (first.stat().st_ino, first.stat().st_mtime_ns) == (written.st_ino, written.st_mtime_ns)
    assert len(list((out / "events").iterdir())) == 2
    write_snapshot(whole, tmp_path / "whole", "parquet")
    assert contents(out, "/*.parquet") == contents(tmp_path / "whole", ".parquet")


def test_an_erasure_or_a_restore_rewrites_it_and_another_world_is_refused(source, tmp_path):
    game, out = eventful_round(), tmp_path / "export [1]"
    lines, last = game.lines[:4], game.records[3]
    export_increment(source(lines), out)

    erased = export_increment(source([*lines, then(last, PlayerErased(1, "Erased 1"))]), out)
    assert ("erased" in erased.why_whole, erased.manifest.generation) == (True, 2)
    assert "Player 1" not in repr(contents(tmp_path / "export*", "/*.parquet"))

    restored = [*lines[:3], then(game.records[2], EpochBegun(2), epoch=2)]
    assert "restore" in export_increment(source(restored), out).why_whole
    assert len(contents(tmp_path / "export*", "/*.parquet")["orders"]) == 3

    with pytest.raises(ToolError, match="this source ends at 2"):
        export_increment(source(lines[:2]), out)
    with pytest.raises(ToolError, match="holds another world"):
        export_increment(source(ScriptedLog().lines), out)
    with pytest.raises(ToolError, match="not an incremental export"):
        export_increment(source(lines), tmp_path)
