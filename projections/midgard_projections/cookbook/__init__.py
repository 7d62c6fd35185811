"""Worked queries. Each is a `.sql` file here, under a comment that gives its question."""

from functools import cache
from importlib import resources

from midgard_contracts.analysis import Recipe


def recipes() -> tuple[Recipe, ...]:
    return recipes_in(__name__)


@cache
def recipes_in(package: str) -> tuple[Recipe, ...]:
    files = sorted(resources.files(package).iterdir(), key=lambda file: file.name)
    return tuple(
        _recipe(file.name.removesuffix(".sql"), file.read_text("utf-8"))
        for file in files
        if file.name.endswith(".sql")
    )


def _recipe(name: str, text: str) -> Recipe:
    question, _, query = text.partition("\n")
    return Recipe(name, question.removeprefix("-- "), query.strip())
