"""`midgard audit`: check the chain, and decide every record again."""

import json
from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import Annotated, Final

import msgspec
import typer

from midgard_contracts.records import WORLD_LOG
from midgard_services.archive import DamagedArchiveError
from midgard_services.audit import Fault, Report, audit_logs
from midgard_services.audit.report import Verdict
from midgard_services.cli.source import (
    DataOption,
    LogOption,
    NatsOption,
    Source,
    WorldOption,
    open_logs,
    with_progress,
)

_EXIT_CODES: Final[Mapping[Verdict, int]] = {"sound": 0, "fault": 1, "not_decided_again": 3}

JsonOption = Annotated[
    bool, typer.Option("--json", envvar="MIDGARD_JSON", help="Print the result as one JSON object.")
]


def audit(
    log: LogOption = None,
    data: DataOption = None,
    nats: NatsOption = None,
    world: WorldOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check the hash chain, and decide every record again from the first.

    Exits with 0: sound; 1: a fault; 2: could not run; 3: a stretch was not decided again.
    """
    source = Source.choose(log, data, nats, world)
    try:
        with open_logs(source) as logs, closing(with_progress(logs, "Auditing")) as entries:
            report = audit_logs(entries)
    except DamagedArchiveError as error:  # in the header, before any record
        report = Report("fault", fault=Fault(error.log, error.position, error.cause))
    typer.echo(msgspec.json.encode(report).decode() if as_json else "\n".join(_describe(report)))
    raise typer.Exit(_EXIT_CODES[report.verdict])


def _describe(report: Report) -> Iterator[str]:
    yield from _verdict(report)
    yield f"  records       {report.records:,}"
    yield f"  events        {report.events:,}"
    yield f"  head          {report.head.position}:{report.head.hash}"
    if report.state_digest:
        yield f"  state digest  {report.state_digest}"
    if report.undecided_records:
        yield f"Records not decided again: {report.undecided_records:,}"
    for stretch in report.not_decided_again:
        yield f"  {stretch.first} to {stretch.last}{_of(stretch.log)}: {stretch.reason}"
    if report.failed_records:
        yield f"Records that failed, with no effect: {report.failed_records:,}"
    for failure in report.failures:
        yield f"  {failure.position}: {failure.cause}: {json.dumps(failure.failure)}"


def _verdict(report: Report) -> Iterator[str]:
    if fault := report.fault:
        yield f"Fault at position {fault.position}{_of(fault.log)}"
        if fault.field:
            yield f"  field         {fault.field}"
            yield f"  expected      {fault.expected}"
            yield f"  found         {fault.found}"
        else:
            yield f"  {fault.detail}"
        yield "Read before the fault:"
    elif report.verdict == "sound":
        yield "Sound: the chain holds, and every record was decided again with the same outcome."
    else:
        yield "No fault found, but some records were not decided again."


def _of(log: str) -> str:
    return "" if log == WORLD_LOG else f" of {log}"
