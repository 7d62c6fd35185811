"""The shape of a rule.

A rule is a generator of events. It reads the world and never changes it; each event that it yields
is folded before it goes on, so a later step sees what the earlier ones did. Its guards come first:
it may raise `RefusedError` only before its first event.
"""

from collections.abc import Iterator

from msgspec import Struct

from midgard_contracts.added_fields import as_of
from midgard_contracts.events import AnyEvent
from midgard_contracts.facts import NO_FACTS, Facts
from midgard_contracts.records import Refusal

Events = Iterator[AnyEvent]


class Sender(Struct, frozen=True, gc=False):
    """Who gave an order. What it makes gets `new_id`, and anything more the ids that follow."""

    player: int
    name: str
    new_id: int
    operator: str = ""


class RefusedError(Exception):
    """The rules say no. `detail` tells a person what would have been needed, `facts` a program."""

    def __init__(self, code: str, detail: str, facts: Facts = NO_FACTS) -> None:
        self.code = code
        self.detail = detail
        self.facts = facts

    def refusal(self, revision: int) -> Refusal:
        return as_of(revision, Refusal(self.code, self.detail, self.facts))
