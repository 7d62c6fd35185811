"""Writes a world's SQL views to a DuckDB file or a folder of Parquet files."""

from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from midgard_contracts.analysis import SnapshotFormat, SnapshotQuery
from midgard_contracts.views import View
from midgard_services.infra.analysts import Analyst
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.projection import consult
from midgard_services.operations.sources.source import Source


def write_snapshot(
    source: Source, out: Path, form: SnapshotFormat = "duckdb", after: int = 0
) -> View:
    """Write `out` atomically, readable only by its owner. A running projector is used if any."""
    if out.exists() or out.is_symlink():
        raise ToolError(f"{out} exists already. Delete it, or choose another path.")
    if not out.parent.is_dir():
        raise ToolError(f"There is no folder {out.parent}.")
    with TemporaryDirectory(prefix=f".{out.name}.", dir=out.parent) as drafts:
        draft = Path(drafts).absolute() / "snapshot"

        async def write(analyst: Analyst, position: int) -> View:
            draft.unlink(missing_ok=True)
            return await analyst.write_snapshot(SnapshotQuery(form, position, after=after), draft)

        view = consult(source, write)
        if form == "parquet":
            with ZipFile(draft) as archive:
                draft = draft.with_name("tables")
                archive.extractall(draft)
        draft.chmod(0o700 if form == "parquet" else 0o600)
        draft.rename(out)
    return view
