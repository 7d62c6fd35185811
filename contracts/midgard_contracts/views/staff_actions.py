"""The public list of all that staff have done to a world."""

from typing import Any

from msgspec import Struct

from midgard_contracts.views.base import PagedQuery, View


class StaffAction(Struct, frozen=True):
    """`details` are the command's other fields. A `refusal` means that it had no effect.

    The fields that are `withheld` would give away a village's inside, and appear after the round.
    """

    position: int
    at_ms: int
    time: str
    operator: str
    moderator: bool
    type: str
    reason: str
    details: dict[str, Any]
    withheld: list[str]
    refusal: str | None


class StaffActionsView(View, frozen=True):
    """Oldest first."""

    actions: list[StaffAction]
    next_offset: int | None
    next: str | None = None


class StaffActionsQuery(PagedQuery, frozen=True, tag="staff_actions"):
    pass
