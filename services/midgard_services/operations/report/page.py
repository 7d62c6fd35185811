"""Asks the report's questions, and puts the answers on a page."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from importlib import resources
from pathlib import Path
from string import Template
from typing import Final, NamedTuple

import msgspec
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from midgard_contracts.analysis import (
    MAX_ROWS,
    MAX_TIMEOUT_S,
    Limits,
    Recipe,
    RunSql,
    SqlAnswer,
    SqlQuery,
)
from midgard_contracts.views import View
from midgard_projections.cookbook import recipes, recipes_in
from midgard_services.infra.analysts import Analyst
from midgard_services.infra.nats_server.files import write_private
from midgard_services.operations.errors import ToolError
from midgard_services.operations.report import charts
from midgard_services.operations.report.charts import Row
from midgard_services.operations.sources.projection import consult, describe
from midgard_services.operations.sources.source import Source


class Chart(NamedTuple):
    recipe: str
    title: str
    draw: Callable[[Sequence[Row], str], go.Figure]
    y_title: str = ""


SECTIONS: Final[Mapping[str, Sequence[Chart]]] = {
    "Players": (
        Chart("players", "Players", charts.lines, "players"),
        Chart("retention", "Retention", charts.retention, "still playing"),
    ),
    "Economy": (
        Chart("economy", "Spending", charts.stacked, "resources"),
        Chart("stock", "Stock", charts.lines, "resources"),
    ),
    "Units": (
        Chart("armies", "Armies", charts.stacked, "resources"),
        Chart("cost_against_kills", "Unit balance", charts.unit_balance, "resources"),
    ),
    "Wars": (
        Chart("battles", "Battles", charts.stacked, "battles"),
        Chart("alliances", "Alliances", charts.lines_by_name, "population"),
        Chart("war_balance", "Attacks between alliances", charts.wars, "resources"),
    ),
    "Map": (Chart("map", "The map over time", charts.map_over_time),),
}

_LIMITS: Final = Limits(timeout_s=MAX_TIMEOUT_S, memory_mib=2_048, rows=MAX_ROWS, answer_mib=48)
# Any age will do after the first query, so that all of them read the edition that it read.
_ANY_AGE_S: Final = 86_400
_PLOT_CONFIG: Final = {"displayModeBar": False, "responsive": True}


def write_report(source: Source, out: Path) -> View:
    """Write `out` atomically, readable only by its owner."""
    if out.exists() or out.is_symlink():
        raise ToolError(f"{out} exists already. Delete it, or choose another path.")
    if not out.parent.is_dir():
        raise ToolError(f"There is no folder {out.parent}.")
    answers = consult(source, ask_all)
    write_private(out, page_of(answers).encode())
    return answers["summary"]


async def ask_all(analyst: Analyst, position: int) -> dict[str, SqlAnswer]:
    answers: dict[str, SqlAnswer] = {}
    for name in ("summary", *(chart.recipe for own in SECTIONS.values() for chart in own)):
        query = SqlQuery(_recipe(name).query, position, _ANY_AGE_S if answers else 0)
        body = await analyst.run_sql(RunSql(query, _LIMITS))
        answers[name] = msgspec.json.decode(body, type=SqlAnswer)
    return answers


def page_of(answers: Mapping[str, SqlAnswer]) -> str:
    [summary] = _rows(answers["summary"])
    figures = ("days", "players", "villages", "orders", "battles")
    ending = "The round ended with no winner." if summary["is_over"] else "The round goes on."
    if summary["winner"]:
        ending = f"{summary['winner']} won the round."
    template = Template(resources.files(__package__).joinpath("page.html").read_text("utf-8"))
    return template.substitute(
        world=escape(summary["name"]),
        lead=escape(f"{ending} It was played by the ruleset {summary['ruleset']}."),
        figures="".join(f"<li><b>{int(summary[name]):,}</b> {name}</li>" for name in figures),
        sections="\n".join(_sections(answers)),
        stamp=escape(describe(answers["summary"])),
        plotly=get_plotlyjs(),
    )


def _sections(answers: Mapping[str, SqlAnswer]) -> Iterator[str]:
    for title, own in SECTIONS.items():
        cards = "\n".join(_card(chart, _rows(answers[chart.recipe])) for chart in own)
        yield f"<section><h2>{title}</h2>\n{cards}</section>"


def _card(chart: Chart, rows: Sequence[Row]) -> str:
    recipe, drawing = _recipe(chart.recipe), '<p class="empty">There is nothing to show yet.</p>'
    if rows:
        drawing = chart.draw(rows, chart.y_title).to_html(
            config=_PLOT_CONFIG,
            full_html=False,
            include_plotlyjs=False,
            auto_play=False,
            div_id=chart.recipe,
        )
    return (
        f"<article><h3>{chart.title}</h3><p>{escape(recipe.question)}</p>{drawing}"
        f"<details><summary>SQL</summary><pre>{escape(recipe.query)}</pre></details></article>"
    )


def _recipe(name: str) -> Recipe:
    return next(
        r for r in (*recipes_in("midgard_projections.report"), *recipes()) if r.name == name
    )


def _rows(answer: SqlAnswer) -> list[Row]:
    names = [column.name for column in answer.columns]
    return [dict(zip(names, row, strict=True)) for row in answer.rows]
