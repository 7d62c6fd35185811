"""Which of the public events that others cause a stream wants.

A subscription only ever narrows what the visibility filter lets through.
"""

from collections.abc import Sequence
from typing import Final, get_args

import msgspec
from msgspec import Struct

from midgard_contracts.decoding import Strict, quoted, suggest
from midgard_contracts.errors import ProblemError
from midgard_contracts.events import AnyEvent
from midgard_contracts.events.base import PublicEvent
from midgard_contracts.events.marches import MarchEnded, MarchStarted, MarchTurned
from midgard_contracts.fields import Meaning, find
from midgard_contracts.records import Record
from midgard_contracts.views import StreamQuery, Subscribe
from midgard_contracts.visibility import EVERYONE, audience

# Of all marches, only those of settlers are public.
PUBLIC_TYPES: Final[dict[str, type]] = {
    str(kind.__struct_config__.tag): kind
    for kind in get_args(AnyEvent)
    if issubclass(kind, PublicEvent | MarchStarted | MarchTurned | MarchEnded)
}

_PLACED: Final = frozenset(k for k in get_args(AnyEvent) if {"x", "y"} <= set(k.__struct_fields__))
_SUBSCRIBE: Final = Strict[Subscribe](Subscribe, "invalid_request")


class Subscription(Struct, frozen=True, gc=False):
    """With no `kinds` it takes every type, and with no `radius` the whole map."""

    kinds: frozenset[type] | None = None
    x: int = 0
    y: int = 0
    radius: int | None = None

    def wants(self, event: AnyEvent) -> bool:
        if self.kinds is not None and type(event) not in self.kinds:
            return False
        if self.radius is None or type(event) not in _PLACED:
            return True
        x, y = event.x, event.y  # type: ignore[union-attr]
        from_x, from_y = (event.from_x, event.from_y) if type(event) is MarchStarted else (x, y)
        return _overlaps(x, from_x, self.x, self.radius) and _overlaps(
            y, from_y, self.y, self.radius
        )


EVERYTHING: Final = Subscription()


def subscription_in_query(query: StreamQuery) -> Subscription:
    names = None if query.public is None else query.public.replace(",", " ").split()
    return _subscription(Subscribe(names, query.x, query.y, query.radius))


def subscription_in_message(text: str) -> Subscription | None:
    """None for any other message, since a client may send what it likes to keep a socket open."""
    try:
        is_subscribe = msgspec.json.decode(text, type=_Typed).type == "subscribe"
    except (msgspec.DecodeError, RecursionError):
        return None
    return _subscription(_SUBSCRIBE.decode(text.encode())) if is_subscribe else None


def players_concerned(record: Record) -> set[int]:
    """Those who get all that they may see of a record, whatever their subscription."""
    players = {record.order.player} if record.order else set()
    for event in record.events:
        seers = audience(event)
        players.update(_named_in(event) if EVERYONE in seers else seers)
    return players - {0}


class _Typed(Struct, gc=False):
    type: str


def _subscription(asked: Subscribe) -> Subscription:
    if asked.radius is None and (asked.x or asked.y):
        raise ProblemError("invalid_request", "`x` and `y` need a `radius`.")
    for name in asked.public or ():
        if name not in PUBLIC_TYPES:
            detail = f"{quoted(name)} is not a public event's type. {suggest(name, PUBLIC_TYPES)}"
            raise ProblemError("invalid_request", detail)
    kinds = None if asked.public is None else frozenset(PUBLIC_TYPES[n] for n in asked.public)
    return Subscription(kinds, asked.x, asked.y, asked.radius)


def _named_in(event: AnyEvent) -> Sequence[int]:
    return [player for _, player in find(event, Meaning.PLAYER_ID)]


def _overlaps(one_end: int, other_end: int, centre: int, radius: int) -> bool:
    return min(one_end, other_end) <= centre + radius and max(one_end, other_end) >= centre - radius
