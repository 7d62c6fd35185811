"""The shape of a rule.

A rule is a generator of events. It reads the world and never changes it; each event that it yields
is folded before it goes on, so a later step sees what the earlier ones did. Its guards come first:
it may raise `RefusedError` only before its first event.
"""

from collections.abc import Iterator

from msgspec import Struct

from midgard_contracts.events import AnyEvent

Events = Iterator[AnyEvent]


class Sender(Struct, frozen=True, gc=False):
    """Who gave an order. What it makes gets `new_id`, and anything more the ids that follow."""

    player: int
    name: str
    new_id: int


class RefusedError(Exception):
    """The rules say no. `detail` tells what would have been needed."""

    def __init__(self, code: str, detail: str) -> None:
        self.code = code
        self.detail = detail
