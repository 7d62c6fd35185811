"""Programs and scripts that were written against release 1 still find every name that they use."""

from pathlib import Path
from pkgutil import resolve_name

import pytest
import typer

from midgard_services.cli import _app_for
from tests.support.cli_surface import surface_of

RELEASES = Path(__file__).parents[1] / "releases"


def listed(name):
    lines = (RELEASES / name).read_text().splitlines()
    return [line for line in lines if not line.startswith("#")]


@pytest.mark.parametrize("path", listed("v1-imports.txt"))
def test_a_documented_import_path_still_works(path):
    assert resolve_name(path).__name__.rpartition(".")[2] == path.rpartition(".")[2]


def test_every_command_option_and_variable_still_exists():
    released = set(listed("v1-cli.txt"))
    today = set(surface_of(typer.main.get_command(_app_for(""))))
    assert "midgard serve | --port from $MIDGARD_PORT" in released
    optional_now = {f"{line}, required" for line in today}
    assert sorted(released - today - optional_now) == []
    # A command that scripts already call may not gain a required argument or option.
    added = [line for line in today - released if line.partition(" | ")[0] in released]
    assert [line for line in added if ", required" in line] == []
