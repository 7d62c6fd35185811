"""What an audit finds. `midgard audit --json` prints a `Report`, with the admin actions."""

from typing import Any, Final, Literal

from msgspec import Struct

from midgard_contracts.chain import EMPTY, Head

# Failures and stretches are all counted, and listed up to this many of each.
MAX_LISTED: Final = 1_000

Verdict = Literal["sound", "fault", "not_decided_again"]


class Fault(Struct, frozen=True):
    """The first thing that is wrong. A fault within a record has a `field` and its two values."""

    log: str
    position: int
    detail: str
    field: str | None = None
    expected: str | None = None
    found: str | None = None


class Failure(Struct, frozen=True):
    """A record whose cause is logged as having failed."""

    position: int
    cause: str
    failure: str


class Stretch(Struct):
    """The positions from `first` to `last`, whose chain holds but which were not decided again."""

    log: str
    first: int
    last: int
    reason: str


class AdminAction(Struct, frozen=True):
    """An operator's order. `refusal` is its code, if the rules said no."""

    position: int
    at_ms: int
    wall_us: int
    operator: str
    reason: str
    command: dict[str, Any]
    refusal: str | None


class OrdersChecked(Struct):
    """The order stream of `epoch`. `waiting` orders come after the last record that was read."""

    epoch: int
    matched: int = 0
    retries: int = 0
    waiting: int = 0


class RowsChecked(Struct, frozen=True):
    """A live projection, whose rows are those that the log gives up to `position`."""

    position: int
    tables: int
    rows: int


class Report(Struct):
    """After a fault, the counts and the `head` are those of the records before it."""

    verdict: Verdict = "sound"
    records: int = 0
    events: int = 0
    head: Head = EMPTY
    state_digest: str | None = None
    fault: Fault | None = None
    failed_records: int = 0
    failures: list[Failure] = []
    undecided_records: int = 0
    not_decided_again: list[Stretch] = []
    book_entries: int = 0
    resumed_from: int | None = None
    expectations_met: int = 0
    holds: int = 0
    hold_records: int = 0
    order_stream: OrdersChecked | None = None
    projection: RowsChecked | None = None
    not_compared: list[str] = []

    def note_fault(self, fault: Fault) -> None:
        self.verdict, self.fault, self.state_digest = "fault", fault, None

    def can_add(self, part: "Report") -> bool:
        """Near the lists' limit, what is checked and listed depends on all that came before."""
        failures = self.failed_records + part.failed_records
        lists_all = len(part.not_decided_again) < MAX_LISTED
        return lists_all and (failures <= MAX_LISTED or not part.failed_records)

    def add(self, part: "Report") -> None:
        """Go on with the report of the world's next records."""
        self.head = part.head
        self.records += part.records
        self.events += part.events
        self.book_entries += part.book_entries
        self.expectations_met += part.expectations_met
        for failure in part.failures:
            self.note_failure(failure)
        for each in part.not_decided_again:
            self.note_undecided(each.log, each.first, each.last, each.reason)

    def note_failure(self, failure: Failure) -> None:
        self.failed_records += 1
        if len(self.failures) < MAX_LISTED:
            self.failures.append(failure)

    def note_undecided(self, log: str, first: int, last: int, reason: str) -> None:
        self.undecided_records += last - first + 1
        stretches = self.not_decided_again
        latest = stretches[-1] if stretches else None
        if latest and (latest.log, latest.last + 1, latest.reason) == (log, first, reason):
            latest.last = last
        elif len(stretches) < MAX_LISTED:
            stretches.append(Stretch(log, first, last, reason))
