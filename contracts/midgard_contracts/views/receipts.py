"""The answer to a command that was carried out."""

from msgspec import Struct

from midgard_contracts.events import AnyEvent


class Receipt(Struct, frozen=True, gc=False):
    """A command's record is stored. `events` are those that the sender may see."""

    epoch: int
    position: int
    at_ms: int
    hash: str
    events: list[AnyEvent]
