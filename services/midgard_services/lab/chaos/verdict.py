"""Holds what clients were told against what the logs say."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from midgard_contracts.records import WORLD_LOG


class Told(NamedTuple):
    """The final answer to an `item` of the list `command`. A hold's refusal has no hash."""

    command: str
    item: int
    hash: str | None


class Violations(NamedTuple):
    """Answers with no record; orders on record more than once; answers that name another record."""

    lost: int
    doubled: int
    forked: int


class _Order(msgspec.Struct):
    key: str = ""
    index: int = 0


class _Record(msgspec.Struct):
    hash: str
    order: _Order | None = None


class _Outcome(msgspec.Struct):
    hash: str | None = None
    hold_hash: str | None = None


def told_in(body: bytes, command: str, log: str = WORLD_LOG) -> list[Told]:
    """What a receipt, a refusal by the rules or a list of them says."""
    outcomes = msgspec.json.decode(body, type=_Outcome | list[_Outcome])
    return [
        Told(command, index, outcome.hash if log == WORLD_LOG else outcome.hold_hash)
        for index, outcome in enumerate(outcomes if isinstance(outcomes, list) else [outcomes])
    ]


def tally(told: Iterable[Told], lines: Sequence[bytes]) -> Violations:
    """`lines` are those of the world and of all its holds."""
    records = map(msgspec.json.Decoder(_Record).decode, lines)
    ordered = [((r.order.key, r.order.index), r.hash) for r in records if r.order and r.order.key]
    hashes = dict(reversed(ordered))
    lost = forked = 0
    for command, index, digits in set(told):
        found = hashes.get((command, index))
        lost += found is None
        forked += found is not None and digits not in (None, found)
    doubled = sum(count > 1 for count in Counter(order for order, _ in ordered).values())
    return Violations(lost, doubled, forked)


def stale_writes(writers: Iterable[str]) -> int:
    """Of a stream's messages, given by their writers: those stored after another had taken over."""
    seen: dict[str, None] = {}
    stale = 0
    for writer in writers:
        seen.setdefault(writer)
        stale += writer != next(reversed(seen))
    return stale
