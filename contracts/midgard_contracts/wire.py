"""The bus: its subjects, and the messages that travel on them."""

from typing import Annotated, Final

from msgspec import Meta, Raw, Struct

from midgard_contracts.alliance_views import AnyAllianceQuery
from midgard_contracts.records import Order
from midgard_contracts.views import AnyQuery
from midgard_contracts.visibility import Viewer

MAX_BODY_BYTES: Final = 64 * 1024
MAX_KEY_LENGTH: Final = 200
WORLD_NAME_PATTERN: Final = r"[a-z0-9][a-z0-9_-]{0,39}"


def commands_subject(world: str, service: str) -> str:
    return f"midgard.{world}.commands.{service}"


def quotes_subject(world: str, service: str) -> str:
    return f"midgard.{world}.quotes.{service}"


def views_subject(world: str) -> str:
    return f"midgard.{world}.views"


def orders_subject(world: str) -> str:
    return f"midgard.{world}.orders.log"


def records_subject(world: str) -> str:
    return f"midgard.{world}.records.log"


def resolver_subject(world: str) -> str:
    """Answered only by a resolver that is taking orders."""
    return f"midgard.{world}.resolver"


class Request(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """A command, a list of commands or a quote, sent over NATS. `body` is as over HTTP."""

    token: str
    body: Raw
    key: Annotated[str, Meta(min_length=1, max_length=MAX_KEY_LENGTH)] | None = None


class Reply(Struct, frozen=True, omit_defaults=True, gc=False):
    """The status and body that HTTP would give, and a command's idempotency key.

    `work_us` is the time that a view took to work out.
    """

    status: int
    body: Raw
    key: str | None = None
    work_us: int = 0


class ViewRequest(Struct, frozen=True, gc=False):
    """From the gateway, which has checked who asks, to the projector."""

    viewer: Viewer
    query: AnyQuery | AnyAllianceQuery


class OrderBatch(Struct, frozen=True, omit_defaults=True, gc=False):
    """One message on the order stream. With no orders it is a clock order: it only tells the time.

    The resolver sends `Answers` to `reply`, with one `Reply` for each command or list in turn.
    """

    orders: list[Order] = []
    reply: str = ""


class Usage(Struct, frozen=True, array_like=True, gc=False):
    """How a player stands with the limit on log bytes, after a command that they or a sitter sent.

    Their allowance is whole again in `owed_s` seconds. `is_shut_out` says that no command of the
    sender's can be accepted for now, as under a ban.
    """

    player: int
    sitter: int
    owed_s: int
    is_shut_out: bool


class Answers(Struct, frozen=True, gc=False):
    """The replies to a batch's commands and lists, from its `first` on."""

    first: int
    replies: list[Reply]
    usage: list[Usage] = []
