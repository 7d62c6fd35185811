"""`midgard audit`: check the chain and the books, and decide every record again."""

import re
from collections.abc import Mapping
from typing import Annotated, Final

import typer

from midgard_contracts.decoding import quoted
from midgard_contracts.records import WORLD_LOG
from midgard_services.cli.printing import JsonOption, print_json, print_lines, spooling
from midgard_services.cli.source_options import DataOption, LogOption, NatsOption, WorldOption
from midgard_services.operations.audit import AdminAction, Terms
from midgard_services.operations.audit.report import Verdict
from midgard_services.operations.disputes.verdict import action_line, verdict_lines
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.auditing import audit_source
from midgard_services.operations.sources.source import Source

EXIT_CODES: Final[Mapping[Verdict, int]] = {"sound": 0, "fault": 1, "not_decided_again": 3}
_EXPECTATION: Final = re.compile(r"(?:(hold:\d{1,16}):)?([1-9]\d{0,15}):([0-9a-f]{64})", re.ASCII)

ExpectOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="POSITION:HASH", help="A receipt or a head that the log must hold. Repeatable."
    ),
]
ResumeOption = Annotated[
    bool, typer.Option("--resume", help="Go on from the last position verified by this user.")
]


def audit(
    log: LogOption = None,
    data: DataOption = None,
    nats: NatsOption = None,
    world: WorldOption = None,
    expect: ExpectOption = None,
    resume: ResumeOption = False,
    as_json: JsonOption = False,
) -> None:
    """Check the hash chain and the books, decide every record again, and list admin actions.

    Exits with 0: sound; 1: a fault; 2: could not run; 3: a stretch was not decided again.
    """
    source, expected = Source.choose(log, data, nats, world), _expectations(expect or [])
    with spooling() as actions:

        def note(action: AdminAction) -> None:
            if as_json:
                actions.add_json(action)
            else:
                actions.add_lines([action_line(action)])

        report = audit_source(source, Terms(expected, on_action=note), resume)
        if as_json:
            print_json(report, admin_actions=actions)
        else:
            print_lines([*verdict_lines(report), f"Admin actions: {actions.items:,}"])
            print_lines(actions)
    raise typer.Exit(EXIT_CODES[report.verdict])


def _expectations(texts: list[str]) -> dict[tuple[str, int], str]:
    expected: dict[tuple[str, int], str] = {}
    for text in texts:
        if not (found := _EXPECTATION.fullmatch(text.strip().lower())):
            raise ToolError(
                f"--expect {quoted(text)} is not POSITION:HASH. A hash has 64 hex digits."
            )
        if expected.setdefault((found[1] or WORLD_LOG, int(found[2])), found[3]) != found[3]:
            raise ToolError(f"--expect gives two hashes for position {found[2]}. Try each alone.")
    return expected
