"""What a hold's log holds. It is chained like the world's, and named `hold:ID`.

Ticks follow from the seed and the orders, so they are counted and not logged one by one.
"""

from typing import Final

from msgspec import Struct

from midgard_contracts.chain import Link
from midgard_contracts.holds.events import HoldEvent
from midgard_contracts.holds.rules import HoldRules
from midgard_contracts.holds.views import Summary
from midgard_contracts.records import Order, Refusal
from midgard_contracts.revisions import FIRST_REVISION, require_known

_PREFIX: Final = "hold:"


def hold_log(hold: int) -> str:
    return f"{_PREFIX}{hold}"


def hold_of(log: str) -> int | None:
    """The hold whose log has this name, if it is a hold's."""
    digits = log.removeprefix(_PREFIX)
    is_id = digits != log and digits.isascii() and digits.isdecimal() and len(digits) <= 16
    return int(digits) if is_id else None


class Opening(Struct, frozen=True, omit_defaults=True):
    """What a hold is made of, and the revision of the rules that made it. The seed is secret."""

    hold: int
    player: int
    village: int
    seed: str
    rules: HoldRules
    revision: int = FIRST_REVISION


class Seen(Struct, frozen=True, omit_defaults=True, gc=False):
    """The world after its record at `position`, at the game time `at_ms`.

    `ended` says that the world has ended this hold, and `away` that its owner is on vacation.
    `revision` is that of the world's rules.
    """

    epoch: int
    position: int
    hash: str
    at_ms: int
    paused: bool = False
    manual: bool = False
    ended: bool = False
    revision: int = FIRST_REVISION
    away: bool = False


class HoldRecord(Link, frozen=True, kw_only=True):
    """The hold at `tick`: the `milestones` since the record before, then the `order`, if any.

    A hold follows its world to a new `revision` after the ticks of a record and before its order.

    Watchers may be shown the ticks up to `horizon` before another record is stored. So whoever
    finds this record last must play on to `horizon` before taking an order.

    `state_hash`, `summary` and `checkpoint` (the whole state, deflated) are as of this record's
    end, and only some records have them. The last `summary` of a standing hold is up to date.
    """

    revision: int
    world: Seen
    wall_us: int
    salt: str
    tick: int
    horizon: int
    opening: Opening | None = None
    milestones: tuple[HoldEvent, ...] = ()
    order: Order | None = None
    events: tuple[HoldEvent, ...] = ()
    refusal: Refusal | None = None
    failure: str | None = None
    state_hash: str | None = None
    summary: Summary | None = None
    checkpoint: bytes | None = None

    def __post_init__(self) -> None:
        require_known(self.revision)
