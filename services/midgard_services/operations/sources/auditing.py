"""Audits a source's logs. For a broker, it also compares them with the live data."""

from contextlib import closing, suppress
from dataclasses import replace

import msgspec

from midgard_contracts.chain import ChainError, hash_of
from midgard_services.infra.archive import DamagedArchiveError
from midgard_services.operations.audit import Fault, Report, Terms, audit_logs
from midgard_services.operations.audit.snapshots import SnapshotFile, SnapshotFolder, default_folder
from midgard_services.operations.sources.logs import Logs
from midgard_services.operations.sources.reading import open_logs, with_progress, world_lines
from midgard_services.operations.sources.source import Source


def audit_source(source: Source, terms: Terms, resume: bool) -> Report:
    """With `resume`, start from the last checkpoint that an earlier audit verified."""
    try:
        with open_logs(source) as logs:
            report = _audit(logs, terms, resume)
    except DamagedArchiveError as error:  # in the header, before any record
        report = Report("fault", fault=Fault(error.log, error.position, error.cause))
    if not (source.log or report.fault):
        # Imported here, so that auditing an archive loads neither NATS nor DuckDB.
        from midgard_services.operations.sources.live_audit import compare_live

        compare_live(source, report)
    return report


def _audit(logs: Logs, terms: Terms, resume: bool) -> Report:
    if resume:
        terms = replace(terms, start=_last_verified(logs))
    with closing(with_progress(logs, "Auditing")) as entries:
        report = audit_logs(entries, replace(terms, folder=default_folder()))
    if fault := report.fault:
        detail = logs.locate(fault.log, fault.position, fault.detail)
        report.fault = msgspec.structs.replace(fault, detail=detail)
    return report


def _last_verified(logs: Logs) -> SnapshotFile | None:
    def line_at(position: int) -> bytes | None:
        # Ignore damage here. The audit itself will find and report it.
        with suppress(ChainError), closing(world_lines(logs, "Seeking", position - 1)) as lines:
            return next(lines, None)
        return None

    verified = SnapshotFolder(default_folder(), hash_of(line_at(1) or b""), "verified")
    fitting = (each for each in verified.latest_first() if each.fits(line_at(each.position)))
    return next(fitting, None)
