"""`midgard backup`: a broker's worlds, holds and accounts, kept in another folder."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Final

import msgspec
import typer

from midgard_services.cli.options import MetricsHostOption
from midgard_services.cli.printing import JsonOption, print_answer
from midgard_services.cli.source_options import DataOption, NatsOption
from midgard_services.infra import metrics
from midgard_services.operations.backup.copier import Copied, Round
from midgard_services.operations.backup.schedule import back_up_continuously, back_up_once
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.source import Source
from midgard_services.server.scraping import serve_metrics

QUIET_FOR_S: Final = 60.0

ToOption = Annotated[
    Path,
    typer.Option("--to", metavar="DIR", envvar="MIDGARD_BACKUP", help="Best on another disk."),
]
FollowOption = Annotated[
    bool, typer.Option("--follow", help="Go on copying every second, through any outage.")
]
MetricsPortOption = Annotated[
    int | None,
    typer.Option(
        envvar="MIDGARD_BACKUP_METRICS_PORT",
        min=0,
        max=65_535,
        help="With --follow, show Prometheus metrics on this port.",
    ),
]


class Status(msgspec.Struct, frozen=True):
    """A dead disk would lose the last `lag_s` seconds. It is None until a round has gone well."""

    lag_s: float | None
    file: str | None
    worlds: list[Copied]
    new_entries: int
    trouble: list[str]


def backup(
    to: ToOption,
    data: DataOption = None,
    nats: NatsOption = None,
    follow: FollowOption = False,
    as_json: JsonOption = False,
    metrics_port: MetricsPortOption = None,
    metrics_host: MetricsHostOption = "127.0.0.1",
) -> None:
    """Copy what is new of every world, hold and account. Keep the folder from players."""
    source, reporter = Source.choose_broker(data, nats), _Reporter(as_json)
    if follow:
        metrics.BACKUP_AGE_SECONDS.labels(str(to.absolute())).set_function(reporter.age_s)
        metrics.show_free_space(to)
        with serve_metrics(metrics_host, metrics_port, "backup", {}):
            back_up_continuously(source, to, reporter)
        return
    if metrics_port is not None:
        typer.echo("Warning: without --follow there are no metrics, and so no alert.", err=True)
    done = back_up_once(source, to)
    reporter.tell(done)
    if done.damaged:
        raise ToolError(f"Not backed up: {', '.join(done.damaged)}.")


class _Reporter:
    """Prints whenever there is news, and else once a minute."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._safe_us: int | None = None
        self._started_s = time.time()
        self._told: tuple[object, float] = (None, 0.0)

    def tell(self, done: Round) -> None:
        trouble = [f"{world}: {cause}" for world, cause in done.damaged.items()]
        if not trouble:
            self._safe_us = done.began_us
        self._print(Status(self._lag_s(), done.file, done.worlds, done.new_entries, trouble))

    def tell_trouble(self, cause: str) -> None:
        self._print(Status(self._lag_s(), None, [], 0, [cause]))

    def age_s(self) -> float:
        lag_s = self._lag_s()
        return time.time() - self._started_s if lag_s is None else lag_s

    def _lag_s(self) -> float | None:
        return None if self._safe_us is None else round(time.time() - self._safe_us / 1e6, 3)

    def _print(self, status: Status) -> None:
        gist = (status.file, [each.hash for each in status.worlds], status.trouble)
        told, told_at = self._told
        if gist != told or status.new_entries or time.monotonic() - told_at > QUIET_FOR_S:
            self._told = (gist, time.monotonic())
            print_answer(status, _lines(status), self._as_json)
            sys.stdout.flush()


def _lines(status: Status) -> Iterator[str]:
    lag = "lag unknown" if status.lag_s is None else f"lag {status.lag_s:.1f} s"
    if status.file:
        worlds = (f"{w.world} to position {w.position} (+{w.new_records})" for w in status.worlds)
        yield f"{status.file}: {', '.join([*worlds, lag])}"
    for cause in status.trouble:
        yield f"NOT COPIED, {lag}: {cause}"
