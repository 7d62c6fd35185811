"""Writes the manual's pages that follow from the database's comments, and from the cookbook."""

from typing import Final

from duckdb import DuckDBPyConnection

from midgard_projections.analysis.schema import view_names
from midgard_projections.cookbook import recipes

_GENERATED: Final = "<!-- Generated. To update: UPDATE_DOCS=1 pytest tests/unit/projections -->"
_COLUMNS: Final = """
    SELECT column_name, data_type, comment FROM duckdb_columns()
    WHERE database_name = current_database() AND schema_name = 'main' AND table_name = ?
    ORDER BY column_index
"""
_VIEWS: Final = "SELECT view_name, comment FROM duckdb_views() WHERE schema_name = 'main'"
_FUNCTIONS: Final = """
    SELECT function_name, parameters, comment FROM duckdb_functions()
    WHERE database_name = current_database() AND schema_name = 'main'
    ORDER BY function_name
"""


def reference_page(edition: DuckDBPyConnection) -> str:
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
    for name, parameters, comment in edition.execute(_FUNCTIONS).fetchall():
        example = ", ".join("0" if each == "ms" else "'population'" for each in parameters)
        columns = ", ".join(f"`{each}`" for each in edition.sql(f"FROM {name}({example})").columns)
        lines.append(f"| `{name}({', '.join(parameters)})` | {comment} | {columns} |")
    return "\n".join([*lines, ""])


def cookbook_page() -> str:
    lines = ["# Cookbook", "", _GENERATED, ""]
    lines.append("Run one with `midgard sql SOURCE --recipe NAME`. `GET /v1/cookbook` gives all.")
    for recipe in recipes():
        lines += ["", f"## {recipe.name}", "", recipe.question, "", "```sql", recipe.query, "```"]
    return "\n".join([*lines, ""])
