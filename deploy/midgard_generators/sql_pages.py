"""The SQL reference, made from the comments in an analysts' database, and the cookbook's page."""

import asyncio
from contextlib import aclosing, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from duckdb import DuckDBPyConnection
from msgspec.structs import replace

from midgard_contracts.ruleset.files import load_ruleset
from midgard_contracts.ruleset.schema import Ruleset
from midgard_projections.analysis.edition import open_edition
from midgard_projections.analysis.schema import view_names
from midgard_projections.cookbook import recipes
from midgard_services.game.engine import Engine
from midgard_services.game.genesis import creation_order
from midgard_services.projector.editions import Editions
from midgard_services.projector.follower import Follower
from midgard_services.projector.store import open_store

_GENERATED: Final = "<!-- `deploy/generate` writes this page. -->"
_COLUMNS: Final = """
    SELECT column_name, data_type, comment FROM duckdb_columns()
    WHERE database_name = current_database() AND schema_name = 'main' AND table_name = ?
    ORDER BY column_index
"""
_VIEWS: Final = "SELECT view_name, comment FROM duckdb_views() WHERE schema_name = 'main'"
_FUNCTIONS: Final = """
    SELECT function_name, function_type, parameters, comment FROM duckdb_functions()
    WHERE database_name = current_database() AND schema_name = 'main'
    ORDER BY function_name
"""


def reference_page() -> str:
    with TemporaryDirectory() as folder:
        return asyncio.run(_describe_a_new_world(Path(folder)))


async def _describe_a_new_world(folder: Path) -> str:
    """Only DuckDB knows the type of a view's column, so this projects a world of one record."""
    _, first = Engine.create(creation_order(_small_world(), seed=0), wall_us=0, place=(1, 0))
    async with open_store(folder) as store:
        follower = Follower(store, await store.start_afresh(), 0)
        await follower.fold_lines([first.line])
        await follower.flush()
        async with (
            aclosing(Editions(follower, store, lambda world: world.now_ms)) as editions,
            editions.lend(0, 0, None) as edition,
        ):
            with closing(open_edition(editions.folder, edition)) as database:
                return _describe(database)


def _small_world() -> Ruleset:
    """The columns do not depend on the map, and a small, empty one is much quicker to make."""
    rules = load_ruleset("midgard")
    zones = {
        name: replace(zone, oases=0, npc_villages=0, reserved=0)
        for name, zone in rules.map.zones.items()
    }
    types = {name: replace(kind, count=0) for name, kind in rules.oases.types.items()}
    land, oases = replace(rules.map, radius=5, zones=zones), replace(rules.oases, types=types)
    return replace(rules, map=land, oases=oases)


def _describe(edition: DuckDBPyConnection) -> str:
    comments = dict(edition.execute(_VIEWS).fetchall())
    lines = ["# SQL reference", "", _GENERATED, ""]
    lines += ["[SQL](sql.md) says how to ask. These names and columns are permanent.", ""]
    lines.append(", ".join(f"[`{view}`](#{view})" for view in view_names()))
    for view in view_names():
        lines += ["", f"## {view}", "", comments[view], ""]
        lines += ["| column | type | meaning |", "| --- | --- | --- |"]
        for name, kind, comment in edition.execute(_COLUMNS, [view]).fetchall():
            lines.append(f"| `{name}` | {kind} | {comment} |")
    lines += ["", "## Time travel", "", "| function | gives | columns |", "| --- | --- | --- |"]
    for name, kind, parameters, comment in edition.execute(_FUNCTIONS).fetchall():
        example = ", ".join("0" if each == "ms" else "'population'" for each in parameters)
        found = edition.sql(f"FROM {name}({example})").columns if kind == "table_macro" else []
        columns = ", ".join(f"`{each}`" for each in found)
        lines.append(f"| `{name}({', '.join(parameters)})` | {comment} | {columns} |")
    return "\n".join([*lines, ""])


def cookbook_page() -> str:
    lines = ["# Cookbook", "", _GENERATED, ""]
    lines.append("Run one with `midgard sql SOURCE --recipe NAME`. `GET /v1/cookbook` gives all.")
    for recipe in recipes():
        lines += ["", f"## {recipe.name}", "", recipe.question, "", "```sql", recipe.query, "```"]
    return "\n".join([*lines, ""])
