"""What players report to staff. It is called a complaint, since a *report* tells of a battle."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from midgard_contracts.values import Id
from midgard_contracts.views import Offset, PageSize, Query

Topic = Literal["player", "name", "mail", "chat"]
Remark = Annotated[str, Meta(max_length=1_000)]


class NewComplaint(Struct, frozen=True, forbid_unknown_fields=True):
    """`player` is the one complained of, and `text` says what is wrong.

    About `mail` or `chat`, give the id of the `message`. About a `name`, staff are shown the names
    of the player, their villages and their alliance.
    """

    player: Id
    about: Topic
    text: Remark = ""
    message: Id | None = None


class Complaint(Struct, frozen=True):
    """The server copies the `evidence`, so it can be neither forged nor taken back.

    It is open until staff close it, with a `resolution` that its author can read.
    """

    id: int
    from_id: int
    from_name: str
    player_id: int
    player_name: str
    about: Topic
    text: str
    evidence: str
    sent_at: str
    closed_by: str | None = None
    resolution: str | None = None


class ComplaintsView(Struct, frozen=True):
    """Oldest first. `open` counts all open ones. `next` is the `after` of the next page."""

    complaints: list[Complaint]
    open: int
    next: int | None


class ComplaintsQuery(Query, frozen=True):
    """Staff get everybody's complaints, and a player gets their own."""

    status: Literal["open", "closed", "all"] = "open"
    limit: PageSize = 50
    after: Offset = 0


class Resolution(Struct, frozen=True, forbid_unknown_fields=True):
    text: Remark = ""
