"""How long lists are cut into pages. A cursor is the sort key of a page's last row."""

import re
from collections.abc import Callable, Iterable
from heapq import nsmallest
from typing import Final, TypeVar

from midgard_contracts.decoding import quoted
from midgard_contracts.errors import ProblemError
from midgard_contracts.views import PagedQuery

Row = TypeVar("Row")
Key = tuple[int, ...]
# A page's rows, its `next_offset` and its `next`.
Page = tuple[list[Row], int | None, str | None]

_CURSOR: Final = re.compile(r"-?[0-9]{1,18}(_-?[0-9]{1,18})*")


def page_of(rows: Iterable[Row], key: Callable[[Row], Key], query: PagedQuery) -> Page[Row]:
    """The asked page of rows that may come in any order."""
    if after := cursor_in(query):
        rows = (row for row in rows if key(row) > after)
    return cut(nsmallest(query.offset + query.limit + 1, rows, key)[query.offset :], key, query)


def cut(rows: list[Row], key: Callable[[Row], Key], query: PagedQuery) -> Page[Row]:
    """`rows` are sorted, start where the page does, and run past it if they can."""
    shown = rows[: query.limit]
    if len(rows) <= query.limit:
        return shown, None, None
    next_offset = None if query.after else query.offset + query.limit
    return shown, next_offset, "_".join(map(str, key(shown[-1])))


def cursor_in(query: PagedQuery, lengths: tuple[int, ...] = ()) -> Key:
    """The key in `after`, which is empty for the first page."""
    if not query.after:
        return ()
    if _CURSOR.fullmatch(query.after):
        key = tuple(map(int, query.after.split("_")))
        if not lengths or len(key) in lengths:
            return key
    detail = f"`after` must be the `next` of a page of this list, not {quoted(query.after)}."
    raise ProblemError("invalid_request", detail)
