"""How long lists are cut into pages."""

from typing import TypeVar

from midgard_contracts.views import PagedQuery

Row = TypeVar("Row")


def page(rows: list[Row], query: PagedQuery) -> tuple[list[Row], int | None]:
    """A page and the next offset. `rows` start at the offset, and run past the page if they can."""
    more = len(rows) > query.limit
    return rows[: query.limit], query.offset + query.limit if more else None
