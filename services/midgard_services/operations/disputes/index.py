"""A world's log, entered through the projection's index, so that a question reads only its records.

The index only says where to look. Each record is read from the log, and its hash is checked.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from fractions import Fraction

from msgspec.structs import replace

from midgard_contracts.analysis import Found, LookUp
from midgard_contracts.chain import EMPTY, ChainReader, Head, hash_of
from midgard_contracts.events.world import RulesetActivated, WorldCreated
from midgard_contracts.records import Record
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.values import MAX_ID
from midgard_services.infra.history.mentions import Subject, concerns
from midgard_services.infra.history.steps import Names
from midgard_services.operations.disputes.errors import DisputeError
from midgard_services.operations.disputes.moments import END, START, Moment
from midgard_services.operations.disputes.timeline import Lines, Period, Stamp, require_within

# The line before each of these ascending positions, which is empty before the first, and its own.
LinesAt = Callable[[Sequence[int]], Iterator[tuple[bytes, bytes]]]
# The lines from a first position to a last one.
LinesBetween = Callable[[int, int], Lines]


class IndexedLog:
    """It ends at `last`, even if the world goes on."""

    def __init__(
        self,
        look_up: Callable[[LookUp], Found],
        lines_at: LinesAt,
        lines_between: LinesBetween,
        last: int,
    ) -> None:
        self._look_up = look_up
        self._lines_at = lines_at
        self._lines_between = lines_between
        self._last = last
        context = look_up(LookUp(last, START, _bounded(END), with_context=True))
        self.names = Names(context.players)
        self.rule_changes = sorted(each for each in context.rules if each <= last)
        [record] = self.read([last])
        self.end = Stamp(last, record.at_ms)

    def require_within(self, moment: Moment) -> None:
        require_within(self.end, moment)

    def read(self, positions: Iterable[int]) -> Iterator[Record]:
        wanted = sorted(set(positions))
        for position, (before, line) in zip(wanted, self._lines_at(wanted), strict=True):
            head = Head(position - 1, hash_of(before)) if before else EMPTY
            yield ChainReader(Record, head).read(line)

    def read_after(self, position: int, last: int) -> Iterator[Record]:
        """Every record after one, up to `last`."""
        with closing(self._lines_between(position, last)) as lines:
            chain = ChainReader(Record, Head(position, hash_of(next(lines))))
            yield from map(chain.read, lines)

    def ends_of(self, period: Period) -> tuple[Stamp, Stamp]:
        """Just before a period, and at its end. The world's creation comes before every period."""
        span = self.span(period)
        return (
            self._stamp(max(1, span.first - 1), period.start),
            self._stamp(max(1, span.last), period.end),
        )

    def span(self, period: Period, mentioning: int = 0) -> Found:
        """A period's first and last positions, and those between them that may mention an id."""
        start, end = period
        self.require_within(start)
        found = self._look_up(LookUp(self._last, _bounded(start), _bounded(end), mentioning))
        is_reversed = (
            end.value < start.value if start.scale == end.scale else found.last < found.first - 1
        )
        if is_reversed:
            raise DisputeError("The period ends before it begins. Swap --from and --to.")
        positions = [each for each in found.positions if each <= self._last]
        first, last = min(found.first, self._last + 1), min(found.last, self._last)
        return replace(found, first=first, last=last, positions=positions)

    def concerning(self, subject: Subject, subject_id: int, period: Period) -> Iterator[Record]:
        records = self.read(self.span(period, subject_id).positions)
        return (record for record in records if concerns(record, subject, subject_id))

    def orders_that_made(self, ids: Iterable[int]) -> dict[int, Record]:
        """By id. The first record that mentions an id is the one that made its entity."""
        request = LookUp(self._last, START, _bounded(END), first_of=sorted(set(ids)))
        firsts = self._look_up(request).firsts if request.first_of else {}
        orders = {each.position: each for each in self.read(firsts.values()) if each.order}
        return {each: orders[position] for each, position in firsts.items() if position in orders}

    def rules_at(self, position: int) -> Ruleset:
        """The ruleset that decided a record."""
        for change in reversed([each for each in self.rule_changes if each < position]):
            for event in next(self.read([change])).events:
                if isinstance(event, WorldCreated | RulesetActivated):
                    return event.ruleset
        raise DisputeError("The first record made the world, and has no battle.")

    def _stamp(self, position: int, moment: Moment) -> Stamp:
        """Time passes until a moment, but not beyond the next record or the log's end."""
        record, *following = self.read(range(position, min(position + 1, self._last) + 1))
        if not following or moment.scale == "position":
            return Stamp(position, record.at_ms)
        at_ms, [later] = moment.value, following
        if moment.scale == "wall_us":
            share = Fraction(moment.value - record.wall_us, max(1, later.wall_us - record.wall_us))
            at_ms = record.at_ms + int(share * (later.at_ms - record.at_ms))
        return Stamp(position, max(record.at_ms, min(at_ms, later.at_ms)))


def _bounded(moment: Moment) -> Moment:
    return moment._replace(value=max(-MAX_ID, min(moment.value, MAX_ID)))
