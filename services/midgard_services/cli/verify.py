"""`midgard verify`: check a published archive against what was seen during the round."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from midgard_services.cli.audit import EXIT_CODES
from midgard_services.cli.printing import JsonOption, print_answer
from midgard_services.infra.archive import open_archive
from midgard_services.operations.audit import Report
from midgard_services.operations.disputes.verdict import verdict_lines
from midgard_services.operations.errors import ToolError
from midgard_services.operations.proofs.evidence import read_evidence
from midgard_services.operations.proofs.verifying import Verification, verify_archive
from midgard_services.operations.proofs.witness_state import checkpoints_file
from midgard_services.operations.sources.source import Source


def verify(
    log: Annotated[Path, typer.Option(metavar="FILE", help="The archive, plain or gzipped.")],
    witness: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="A witness's --state. Repeatable.")
    ] = None,
    receipts: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A player's receipts. Repeatable.")
    ] = None,
    commitment: Annotated[
        str | None,
        typer.Option(metavar="HASH", help="The `seed_commitment` that the world showed."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Check an archive's seed, hold its log against checkpoints and receipts, and audit it.

    Exits with 0: sound; 1: a fault; 2: could not run; 3: something could not be proved.
    """
    commitment = None if commitment is None else commitment.strip().lower()
    if commitment is not None and not re.fullmatch("[0-9a-f]{64}", commitment):
        raise ToolError("--commitment must be 64 hex digits.")
    files = [*(_file_in(folder, log) for folder in witness or ()), *(receipts or ())]
    report, found = verify_archive(Source(log=log), read_evidence(files), commitment)
    answer = msgspec.structs.asdict(report) | msgspec.structs.asdict(found)
    print_answer(answer, _lines(report, found), as_json)
    raise typer.Exit(EXIT_CODES[report.verdict])


def _file_in(folder: Path, archive: Path) -> Path:
    """The archive's header picks the world only if the witness has followed several."""
    if not folder.is_dir():
        return folder
    files = sorted(folder.glob("*.jsonl"))
    if not files:
        raise ToolError(f"{folder} holds no checkpoints. Name the --state of `midgard witness`.")
    if len(files) == 1:
        return files[0]
    with open_archive(archive) as opened:
        return checkpoints_file(folder, opened.world)


def _lines(report: Report, found: Verification) -> Iterator[str]:
    verdict, *figures = verdict_lines(report)
    if found.unproved and not report.fault:
        verdict = "No fault found, but the archive lacks some of what was seen."
    yield from (verdict, *figures)
    if not report.fault:
        given = "matches" if found.seed_matches else "was not checked: none was given. Its own is"
        yield f"Seed: the commitment {given} {found.seed_commitment}"
        yield f"Checkpoints that match: {found.checkpoints:,}"
        yield f"Receipts that match: {found.receipts:,}"
        if not (found.checkpoints or found.receipts):
            yield "Without either, nothing shows that this is the log that was played."
        if not found.round_over:
            yield "The round is not over in this archive."
    yield from (f"Restore: {each}" for each in found.restores)
    if found.unproved:
        yield f"Not proved: {found.unproved_count:,}"
        yield from (f"  {each}" for each in found.unproved)
