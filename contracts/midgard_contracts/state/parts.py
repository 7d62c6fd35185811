"""Finds one part of a table without going through all of it."""

from typing import Any


class Parts:
    """A table's ids by their remainder. It catches up when asked, so folding pays nothing for it.

    It needs one thing of the table: that a value, once removed, is never put back.
    """

    def __init__(self, count: int) -> None:
        self._seen: list[dict[int, object]] = [{} for _ in range(count)]

    def values(self, table: dict[int, Any], part: int) -> list[Any]:
        """In the order of their ids."""
        seen, count = self._seen, len(self._seen)
        # A dict keeps the order of insertion, so nothing new comes before what was seen in place.
        for key, value in reversed(table.items()):
            known = seen[key % count]
            if known.get(key) is value:
                break
            known[key] = value
        present = seen[part] = {key: table[key] for key in sorted(seen[part]) if key in table}
        return list(present.values())
