"""Finds players, alliances and villages by name, in DuckDB."""

from typing import Final

import msgspec
from duckdb import DuckDBPyConnection

from midgard_contracts.values import MAX_ID
from midgard_contracts.views import SearchQuery, SearchView
from midgard_projections.views.reading import read

_MATCHES: Final = """(
    SELECT coalesce(to_json(list(item ORDER BY place)), '[]') FROM (
        SELECT item, (folded <> wanted, NOT starts_with(folded, wanted), folded, item.id) AS place
        FROM (SELECT {item} AS item, lower(strip_accents({text})) AS folded FROM {rows}), asked
        WHERE contains(folded, wanted)
        ORDER BY place LIMIT $2
    )
)"""
_KINDS: Final = (
    ("{id: player_id, name: name, population: population}", "name", "internal.players"),
    ("{id: alliance_id, name: name, tag: tag}", "name || ' ' || tag", f"alliances_at({MAX_ID})"),
    (
        "{id: village_id, name: name, x: x, y: y, player_id: player_id}",
        "name",
        "internal.sites WHERE kind = 'player_village'",
    ),
)
_SEARCH: Final = (
    "WITH asked AS (SELECT lower(strip_accents(trim($1))) AS wanted) SELECT "
    + ", ".join(_MATCHES.format(item=item, text=text, rows=rows) for item, text, rows in _KINDS)
)


def search_view(connection: DuckDBPyConnection, query: SearchQuery) -> SearchView:
    stamp, [lists] = read(connection, _SEARCH, query.q, query.limit)
    values = (*stamp, *map(msgspec.json.decode, lists))
    return msgspec.convert(dict(zip(SearchView.__struct_fields__, values, strict=True)), SearchView)
