"""An alliance's chat and notices. They are plain text, and never enter the world's log."""

from hashlib import sha256
from typing import Annotated, Final

from msgspec import Meta, Struct

from midgard_contracts.state.alliances import Alliance
from midgard_contracts.state.world import World
from midgard_contracts.values import Id
from midgard_contracts.views import Frame, Offset, Query

_ROOM_DIGITS: Final = 32


class Post(Struct, frozen=True, forbid_unknown_fields=True):
    text: Annotated[str, Meta(min_length=1)]


class Message(Struct, frozen=True):
    """A chat message or a notice. Later ones have higher ids. `sent_at` is RFC 3339."""

    id: int
    player_id: int
    player_name: str
    text: str
    sent_at: str


class ChatView(Struct, frozen=True):
    """Oldest first."""

    messages: list[Message]


class NoticesView(Struct, frozen=True):
    """Oldest first."""

    notices: list[Message]


class ChatFrame(Frame, frozen=True, tag="chat"):
    """A new message. It is not sent again when a stream resumes."""

    alliance_id: int
    message: Message


class NoticesFrame(Frame, frozen=True, tag="notices"):
    """The notices that now stand. It is not sent again when a stream resumes."""

    alliance_id: int
    notices: list[Message]


class RoomQuery(Query, frozen=True):
    id: Id


class ChatQuery(RoomQuery, frozen=True):
    """`after` is the id of the last message that the client has."""

    after: Offset = 0


class NoticeQuery(RoomQuery, frozen=True):
    notice: Id


def room_of(world: World, alliance: Alliance) -> str:
    """The name under which an alliance's chat and notices are stored.

    After a restore another alliance may get the same id, and must not inherit this one's chat.
    """
    name_key = alliance.first_name_key or alliance.name_key
    identity = f"{world.seed}\n{alliance.id}\n{alliance.founded_ms}\n{name_key}"
    return sha256(identity.encode()).hexdigest()[:_ROOM_DIGITS]
