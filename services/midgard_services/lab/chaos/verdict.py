"""Compares the answers that clients received with what the logs contain."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from midgard_contracts.records import WORLD_LOG


class Acknowledgement(NamedTuple):
    """The final answer to one `item` of the request `command`. A hold's refusal has no hash."""

    command: str
    item: int
    hash: str | None


class Violations(NamedTuple):
    """Counts of broken guarantees.

    `lost` counts answers that have no record, `doubled` counts orders that are recorded more than
    once, and `forked` counts answers whose hash differs from their record's.
    """

    lost: int
    doubled: int
    forked: int


class _Order(msgspec.Struct):
    key: str = ""
    index: int = 0


class _Record(msgspec.Struct):
    hash: str
    order: _Order | None = None


class _Timed(msgspec.Struct):
    wall_us: int


class _Outcome(msgspec.Struct):
    hash: str | None = None
    hold_hash: str | None = None


def acknowledgements_in(body: bytes, command: str, log: str = WORLD_LOG) -> list[Acknowledgement]:
    """Read the acknowledgements in a receipt, a refusal by the rules, or a list of them."""
    outcomes = msgspec.json.decode(body, type=_Outcome | list[_Outcome])
    return [
        Acknowledgement(command, index, outcome.hash if log == WORLD_LOG else outcome.hold_hash)
        for index, outcome in enumerate(outcomes if isinstance(outcomes, list) else [outcomes])
    ]


def count_violations(acknowledged: Iterable[Acknowledgement], lines: Sequence[bytes]) -> Violations:
    """`lines` are those of the world and of all its holds."""
    records = map(msgspec.json.Decoder(_Record).decode, lines)
    ordered = [((r.order.key, r.order.index), r.hash) for r in records if r.order and r.order.key]
    hashes = dict(reversed(ordered))
    lost = forked = 0
    for command, index, digits in set(acknowledged):
        found = hashes.get((command, index))
        lost += found is None
        forked += found is not None and digits not in (None, found)
    doubled = sum(count > 1 for count in Counter(order for order, _ in ordered).values())
    return Violations(lost, doubled, forked)


def early_records(lines: Iterable[bytes], latest_us: int) -> int:
    """Count the records of a time that has not come yet."""
    return sum(msgspec.json.decode(line, type=_Timed).wall_us > latest_us for line in lines)


def stale_writes(writers: Iterable[str]) -> int:
    """Count the messages that a leader stored after another leader had taken over.

    `writers` names the writer of each message, in the order of the stream.
    """
    seen: dict[str, None] = {}
    stale = 0
    for writer in writers:
        seen.setdefault(writer)
        stale += writer != next(reversed(seen))
    return stale
