"""Ruleset files written for version 1 load with the figures that they give."""

import json
import tomllib
from pathlib import Path

import pytest

from tests.support.command_line import midgard

V1 = Path(__file__).with_name("v1")


def figures(table, path=()):
    """Each value of nested tables and lists, by its path."""
    if not isinstance(table, dict | list):
        return {path: table}
    items = table.items() if isinstance(table, dict) else enumerate(table)
    return {at: value for key, part in items for at, value in figures(part, (*path, key)).items()}


@pytest.mark.parametrize("name", ["sprint.toml", "classic-in-full.toml"])
def test_a_file_loads_with_every_figure_that_it_gives(name):
    given = tomllib.loads((V1 / name).read_text(encoding="utf-8"))
    given.pop("extends", None)
    given.pop("fair_play", None)

    done = midgard("ruleset", "show", V1 / name, "--format", "json")

    assert done.returncode == 0, done.stderr
    loaded = json.loads(done.stdout)
    assert figures(given).items() - figures(loaded).items() == set()
    # One file switches fair play off, and the other never had it.
    assert not loaded.get("fair_play")
