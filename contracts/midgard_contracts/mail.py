"""Mail between players, and announcements by staff. They are plain text, and never enter a log."""

from typing import Annotated, Final, Literal

from msgspec import Meta, Struct

from midgard_contracts.values import Id
from midgard_contracts.views import Offset, PageSize, Query
from midgard_contracts.views.accounts import AccountEntry

MAX_TEXT_LENGTH: Final = 4_000

Paragraphs = Annotated[str, Meta(min_length=1, max_length=MAX_TEXT_LENGTH)]


class NewMail(Struct, frozen=True, forbid_unknown_fields=True):
    """Give either `to`, a player's id, or `alliance`, the id of the sender's own alliance."""

    subject: Annotated[str, Meta(min_length=1, max_length=100)]
    text: Paragraphs
    to: Id | None = None
    alliance: Id | None = None


class Mail(Struct, frozen=True):
    """It went to the player `to_id` or to the alliance `alliance_id`. `sent_at` is RFC 3339."""

    id: int
    from_id: int
    from_name: str
    to_id: int | None
    alliance_id: int | None
    to_name: str
    subject: str
    text: str
    sent_at: str
    read: bool = False


class SentMail(Mail, frozen=True):
    """A member who has blocked the sender, or whose mailbox is full, is not `delivered` to."""

    delivered: int = 0


class MailView(Struct, frozen=True):
    """Newest first. `unread` counts the whole inbox. `next` is the `after` of the next page."""

    messages: list[Mail]
    unread: int
    blocked: list[AccountEntry]
    next: int | None


class MailQuery(Query, frozen=True):
    folder: Literal["inbox", "sent"] = "inbox"
    limit: PageSize = 50
    after: Offset = 0


class ItemQuery(Struct, frozen=True):
    id: Id


class NewAnnouncement(Struct, frozen=True, forbid_unknown_fields=True):
    text: Paragraphs


class Announcement(Struct, frozen=True):
    """`by` is the name on the staff token. `sent_at` is RFC 3339."""

    id: int
    by: str
    text: str
    sent_at: str


class AnnouncementsView(Struct, frozen=True):
    """Newest first."""

    announcements: list[Announcement]


class AnnouncementsQuery(Query, frozen=True):
    pass
