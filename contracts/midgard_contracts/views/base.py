"""What every view and every query for one has in common."""

from typing import Annotated, Final

from msgspec import Meta, Struct

from midgard_contracts.values import MAX_ID

MAX_PAGE: Final = 1_000

PageSize = Annotated[int, Meta(ge=1, le=MAX_PAGE)]
EventTypes = Annotated[str, Meta(max_length=2_000)]
Offset = Annotated[int, Meta(ge=0, le=MAX_ID)]


class View(Struct, frozen=True):
    """The world after the record at `position`, with stock grown to the game time `as_of_ms`."""

    epoch: int
    position: int
    as_of_ms: int


class Query(Struct, frozen=True, tag_field="type", omit_defaults=True, kw_only=True):
    """What a view is asked for with. It waits until the projection has `min_position`."""

    min_position: Offset = 0


class PagedQuery(Query, frozen=True, kw_only=True):
    """`after` is the `next` of the page before. It skips no row when the list changes meanwhile."""

    limit: PageSize = 100
    offset: Offset = 0
    after: Annotated[str, Meta(max_length=100)] = ""
