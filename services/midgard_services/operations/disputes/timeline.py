"""A world's log, which can be entered at any moment."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from midgard_contracts.chain import EMPTY, ChainError, ChainReader, hash_of
from midgard_contracts.evolve import fold
from midgard_contracts.records import Record
from midgard_contracts.state.world import World
from midgard_services.infra.history.steps import Names
from midgard_services.infra.snapshots import SnapshotSchedule
from midgard_services.operations.audit.snapshots import SnapshotFolder
from midgard_services.operations.disputes.errors import DisputeError
from midgard_services.operations.disputes.moments import END, START, Moment, game_time

Lines = Generator[bytes, None, None]


class Stamp(Struct, frozen=True):
    """The state after the record at `position`, with stock accrued until `at_ms`."""

    position: int
    at_ms: int


class Period(NamedTuple):
    """Both ends belong to it."""

    start: Moment = START
    end: Moment = END


class Cursor:
    """`world` is the state so far. `next` is the record to come, if there is one."""

    def __init__(self, lines: Lines, world: World | None, snapshots: SnapshotFolder) -> None:
        self._lines = lines
        self._reader = ChainReader(Record, world.head if world else EMPTY)
        self._snapshots = snapshots
        self._schedule = SnapshotSchedule(world.position if world else 0)
        self._read()
        self.world = world or self._fold(None)
        self.at_ms = self.world.now_ms

    @property
    def stamp(self) -> Stamp:
        return Stamp(self.world.position, self.at_ms)

    def play(self, until: Moment) -> Iterator[Record]:
        """Each record up to a moment, once it has been folded."""
        scale, last = until
        while (record := self.next) and getattr(record, scale) <= last:
            self._fold(self.world)
            self.at_ms = record.at_ms
            yield record
        self.wait_until(until)

    def wait_until(self, moment: Moment) -> None:
        """Let time pass, but not beyond the next record or the log's end."""
        if self.next and moment.scale != "position":
            at_ms = moment.value if moment.scale == "at_ms" else self.world.time_at(moment.value)
            self.at_ms = max(self.at_ms, min(at_ms, self.next.at_ms))

    def _read(self) -> None:
        line = next(self._lines, None)
        self.next = None if line is None else self._reader.read(line)

    def _fold(self, world: World | None) -> World:
        record = self.next
        if record is None:
            raise DisputeError("The source holds no records of the world.")
        try:
            world = fold(world, record)
        except ChainError:
            raise
        except Exception as error:
            cause = f"its events do not fit the state ({error!r}); run `midgard audit`"
            raise ChainError(record.position, cause) from error
        if self._schedule.advance(world):
            self._snapshots.save(world)
        self._read()
        return world


class Timeline:
    """`lines_after` reads the log from after a position, as often as it is asked to.

    The log is first read to its end. That shows any damage, and gives the players' latest names,
    so that no answer shows a name that has since been erased.
    """

    def __init__(self, lines_after: Callable[[int], Lines], folder: Path | None = None) -> None:
        self._lines_after = lines_after
        with closing(lines_after(0)) as lines:
            self._snapshots = SnapshotFolder(folder, hash_of(next(lines, b"")), "folded")
        with self._enter(END) as cursor:
            self.end = cursor.stamp
            self.names = Names.of(cursor.world)
            self._last = cursor

    @contextmanager
    def at(self, moment: Moment) -> Iterator[Cursor]:
        """The state after all records up to a moment. A time after the log's end is its end."""
        self.require_within(moment)
        if moment == END:
            yield self._last
            return
        with self._enter(moment) as cursor:
            yield cursor

    @contextmanager
    def before(self, period: Period) -> Iterator[Cursor]:
        """The state just before a period. The world's creation comes before every period."""
        start, end = period
        self.require_within(start)
        with self._enter(start.just_before()) as cursor:
            cursor.wait_until(start)
            reached = {"position": cursor.world.position, "at_ms": cursor.at_ms}
            limit = reached.get(end.scale, cursor.world.wall_us)
            if end.value < (start.value if start.scale == end.scale else limit):
                raise DisputeError("The period ends before it begins. Swap --from and --to.")
            yield cursor

    def require_within(self, moment: Moment) -> None:
        require_within(self.end, moment)

    @contextmanager
    def _enter(self, moment: Moment) -> Iterator[Cursor]:
        lines, world = self._nearest(moment)
        with closing(lines):
            cursor = Cursor(lines, world, self._snapshots)
            for _ in cursor.play(moment):
                pass
            yield cursor

    def _nearest(self, moment: Moment) -> tuple[Lines, World | None]:
        for snapshot in self._snapshots.latest_first():
            if getattr(snapshot, moment.scale) <= moment.value:
                lines = self._lines_after(snapshot.position - 1)
                if snapshot.fits(next(lines, None)) and (loaded := snapshot.load()):
                    return lines, loaded.world
                lines.close()
        return self._lines_after(0), None


def require_within(end: Stamp, moment: Moment) -> None:
    if moment.scale == "position" and end.position < moment.value < END.value:
        raise DisputeError(
            f"The log has no position {moment.value}."
            f" It ends at {end.position}, on {game_time(end.at_ms)}."
        )
