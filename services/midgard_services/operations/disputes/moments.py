"""Points in a world's history, as people type and read them."""

import re
from datetime import UTC, datetime, timedelta
from typing import Final, Literal, NamedTuple, Self

from midgard_contracts.decoding import quoted
from midgard_contracts.values import DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS
from midgard_services.operations.disputes.errors import DisputeError

_UNIX_EPOCH: Final = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND: Final = timedelta(microseconds=1)

_POSITION: Final = re.compile(r"#?(\d{1,16}|\d{1,3}(,\d{3}){1,4})", re.ASCII)
_MILLISECONDS: Final = re.compile(r"(\d{1,16}) ?ms", re.ASCII)
_GAME_TIME: Final = re.compile(
    r"day ?(\d{1,7})(?:,? ([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,3}))?)?)?", re.ASCII
)


class Moment(NamedTuple):
    """`scale` is the field of a record that `value` is measured against."""

    scale: Literal["position", "at_ms", "wall_us"]
    value: int

    @classmethod
    def parse(cls, text: str) -> Self:
        typed = " ".join(text.lower().split())
        if found := _POSITION.fullmatch(typed):
            if position := int(found[1].replace(",", "")):
                return cls("position", position)
            raise DisputeError("Positions count from 1.")
        if found := _MILLISECONDS.fullmatch(typed):
            return cls("at_ms", int(found[1]))
        if found := _GAME_TIME.fullmatch(typed):
            day, hour, minute, second = (int(part or 0) for part in found.groups()[:4])
            at_ms = day * DAY_MS + hour * HOUR_MS + minute * MINUTE_MS + second * SECOND_MS
            return cls("at_ms", at_ms + int((found[5] or "").ljust(3, "0")))
        try:
            date = datetime.fromisoformat(typed.removesuffix(" utc").upper())
        except ValueError:
            raise DisputeError(
                f"{quoted(text)} is no position, game time or date."
                ' Type one like 1234, "day 12 08:30" or "2026-03-01 18:00".'
            ) from None
        since = date.replace(tzinfo=date.tzinfo or UTC) - _UNIX_EPOCH
        return cls("wall_us", since // _MICROSECOND)

    def just_before(self) -> Self:
        return self._replace(value=self.value - 1)


START: Final = Moment("position", 1)
END: Final = Moment("position", 2**63)


def game_time(at_ms: int) -> str:
    """In a form that `Moment.parse` reads back exactly."""
    day, rest = divmod(at_ms, DAY_MS)
    hour, rest = divmod(rest, HOUR_MS)
    minute, rest = divmod(rest, MINUTE_MS)
    second, rest = divmod(rest, SECOND_MS)
    return f"day {day} {hour:02}:{minute:02}:{second:02}" + (f".{rest:03}" if rest else "")


def date_of(wall_us: int) -> str:
    try:
        return f"{_UNIX_EPOCH + wall_us * _MICROSECOND:%Y-%m-%d %H:%M:%S} UTC"
    except OverflowError:
        return f"{wall_us} µs after 1970"
