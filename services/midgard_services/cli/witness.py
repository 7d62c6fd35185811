"""`midgard witness`: follow a world from outside, and notice if its history changes."""

import asyncio
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Final

import typer

from midgard_services.cli.printing import JsonOption, inert, print_answer
from midgard_services.infra.transparency.notes import NoteError, VerifierKey
from midgard_services.operations.errors import ToolError
from midgard_services.operations.proofs.evidence import read_evidence
from midgard_services.operations.proofs.public_log import ServerError, open_public_log
from midgard_services.operations.proofs.witness import Finding, Verdict, Witness
from midgard_services.operations.proofs.witness_state import open_witness_state
from midgard_services.operations.sources.source import DEFAULT_WORLD, checked_world

_HEADINGS: Final[Mapping[Verdict, str]] = {
    "consistent": "Consistent",
    "declared_change": "History changed, by a declared restore",
    "undeclared_change": "HISTORY CHANGED, and no restore accounts for it",
}


def witness(
    url: Annotated[str, typer.Argument(help="The server's address, such as https://play.example.")],
    state: Annotated[Path, typer.Option(metavar="DIR", help="Where it keeps what it has seen.")],
    world: Annotated[
        str, typer.Option(metavar="NAME", help="The world to follow.")
    ] = DEFAULT_WORLD,
    once: Annotated[bool, typer.Option("--once", help="Look once, and exit.")] = False,
    every: Annotated[
        int, typer.Option(metavar="SECONDS", min=1, max=86_400, help="The time between looks.")
    ] = 60,
    key: Annotated[
        str | None,
        typer.Option("--key", metavar="KEY", help="Trust this key, not the first that is served."),
    ] = None,
    compare: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="Saved receipts, or another witness's file, to check. Repeatable."
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Follow a world's signed checkpoints, with no account, and keep the proof of any change.

    Exits with 0: consistent; 1: history changed; 2: could not run.
    """
    try:
        trusted = None if key is None else VerifierKey.parse(key)
    except NoteError as error:
        raise ToolError(f"--key is of no use: {error}.") from None
    others = [read_evidence([path]) for path in compare or ()]

    async def run() -> Finding:
        async with open_public_log(url, checked_world(world)) as log:
            with open_witness_state(state, world) as kept:
                watcher = Witness(log, kept, trusted)
                _print(finding := await watcher.look(others), as_json)
                return finding if once else await _follow(watcher, finding, every, as_json)

    raise typer.Exit(0 if asyncio.run(run()).verdict == "consistent" else 1)


async def _follow(watcher: Witness, last: Finding, every_s: int, as_json: bool) -> Finding:
    """Go on through outages and declared restores, until an undeclared change."""
    while last.verdict != "undeclared_change":
        await asyncio.sleep(every_s)
        try:
            finding = await watcher.look()
        except ServerError as error:
            print(f"midgard: {inert(str(error))}", file=sys.stderr)
            continue
        if finding != last:
            _print(last := finding, as_json)
    return last


def _print(finding: Finding, as_json: bool) -> None:
    print_answer(finding, _lines(finding), as_json)
    sys.stdout.flush()


def _lines(finding: Finding) -> Iterator[str]:
    heading = _HEADINGS[finding.verdict]
    yield f"{heading}: {finding.size:,} records in epoch {finding.epoch}. {finding.detail}"
    yield from (f"  {note}" for note in finding.notes)
    if finding.evidence:
        yield f"  The signed evidence is in {finding.evidence}."
