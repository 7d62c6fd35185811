"""Orders and records: what a world's two logs hold."""

from typing import Annotated, Final

from msgspec import Struct

from midgard_contracts.chain import Link
from midgard_contracts.commands import AnyCommand
from midgard_contracts.events import AnyEvent
from midgard_contracts.events.base import DueKind
from midgard_contracts.facts import NO_FACTS, Facts
from midgard_contracts.revisions import Since

WORLD_LOG: Final = "world"


class Order(Struct, frozen=True, omit_defaults=True, gc=False):
    """A command once logged, sent by a `player` or by the named `operator`.

    `key` is the digest of its idempotency key. The commands of a list share one, and carry their
    `index` and the list's length, `of`. `name` is the public name of a player who joins.
    `moderator` is true if the named `operator` holds only a moderator's token. `sitter` is the
    player who sent it for `player`. `under_reset` marks a sender whose password was last set by
    staff.
    """

    command: AnyCommand
    player: int = 0
    operator: str = ""
    key: str = ""
    name: str = ""
    index: int = 0
    of: int = 0
    moderator: bool = False
    sitter: int = 0
    under_reset: bool = False


class Due(Struct, frozen=True, gc=False):
    """Something that time brought about. `subject` is the id of the entity that it concerns."""

    kind: DueKind
    subject: int


class Refusal(Struct, frozen=True, omit_defaults=True, gc=False):
    """Why the rules said no, and what would have been needed."""

    code: str
    detail: str
    facts: Annotated[Facts, Since(2)] = NO_FACTS


class Record(Link, frozen=True, kw_only=True):
    """One cause, an `order` or a `due` thing, with its `events`, `refusal` or `failure`.

    `place` is an order's message in the epoch's order stream, and its index in that message.
    `digest` covers a part of the state after this record.
    """

    epoch: int
    at_ms: int
    wall_us: int
    salt: str
    place: tuple[int, int] | None = None
    order: Order | None = None
    due: Due | None = None
    events: tuple[AnyEvent, ...] = ()
    refusal: Refusal | None = None
    failure: str | None = None
    digest: str | None = None
