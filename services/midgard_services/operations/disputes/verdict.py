"""An audit's report in words."""

from collections.abc import Iterator

from midgard_contracts.records import WORLD_LOG
from midgard_services.operations.audit import AdminAction, Report
from midgard_services.operations.disputes.moments import date_of, game_time
from midgard_services.operations.disputes.wording import phrase, quote


def verdict_lines(report: Report) -> Iterator[str]:
    yield from _verdict(report)
    yield from (f"  {name:<14}{text}" for name, text in _figures(report))
    if report.undecided_records:
        yield f"Records not decided again: {report.undecided_records:,}"
    for stretch in report.not_decided_again:
        yield f"  {stretch.first} to {stretch.last}{_of(stretch.log)}: {stretch.reason}"
    if report.failed_records:
        yield f"Records that failed, with no effect: {report.failed_records:,}"
    for failure in report.failures:
        yield f"  {failure.position}: {failure.cause}: {quote(failure.failure)}"


def action_line(action: AdminAction) -> str:
    refused = f" REFUSED ({action.refusal})" if action.refusal else ""
    reason = f"reason {quote(action.reason)}" if action.reason else "no reason given"
    return (
        f"  #{action.position}  {game_time(action.at_ms)}  {date_of(action.wall_us)}"
        f"  {quote(action.operator)}{refused} {phrase(action.command, {})}; {reason}"
    )


def _verdict(report: Report) -> Iterator[str]:
    if fault := report.fault:
        yield f"Fault at position {fault.position}{_of(fault.log)}"
        if fault.field:
            yield f"  field         {fault.field}"
            yield f"  expected      {fault.expected}"
            yield f"  found         {fault.found}"
            if where := fault.detail.partition(f"{fault.field}: expected")[0]:
                yield f"  in            {where.removesuffix(': ')}"
        else:
            yield f"  {fault.detail}"
        yield "Read so far:"
    elif report.verdict == "sound":
        yield "Sound: the chain holds, and every record was decided again with the same outcome."
    else:
        yield "No fault found, but some records were not decided again."


def _figures(report: Report) -> Iterator[tuple[str, str]]:
    yield "records", f"{report.records:,}"
    yield "events", f"{report.events:,}"
    yield "head", f"{report.head.position}:{report.head.hash}"
    if report.state_digest:
        yield "state digest", report.state_digest
        yield "books", f"{report.book_entries:,} entries balance"
    if report.holds:
        yield "holds", f"{report.holds:,}, with {report.hold_records:,} records"
    if report.resumed_from:
        yield "resumed", f"after {report.resumed_from}, which an earlier audit verified"
    if report.expectations_met:
        yield "expected", f"{report.expectations_met:,} found as given"
    if orders := report.order_stream:
        rest = f"{orders.retries:,} retries, {orders.waiting:,} after the last record"
        yield "order stream", f"{orders.matched:,} orders of epoch {orders.epoch} match; {rest}"
    if rows := report.projection:
        yield "projection", f"{rows.rows:,} rows in {rows.tables} tables match at {rows.position}"
    yield from (("not compared", what) for what in report.not_compared)


def _of(log: str) -> str:
    return "" if log == WORLD_LOG else f" of {log}"
