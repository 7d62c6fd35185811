"""The client installs alone, and each command, event and quote has one place to import it from."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import get_args

import grimp
import pytest
from packaging.requirements import Requirement

from midgard_contracts import commands, events, quotes

ROOT = Path(__file__).parents[3]
CLIENT, SERVER = (
    tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    for folder in (ROOT / "contracts", ROOT)
)
PUBLIC = "client commands quotes views errors codes alliance_views chat analysis feed events"
PUBLIC += " records chain values ruleset.files holds.commands holds.answers holds.pictures"


def test_the_client_has_the_servers_version_and_some_of_its_dependencies():
    assert CLIENT["version"] == SERVER["version"]
    assert CLIENT["requires-python"] == SERVER["requires-python"]
    assert set(CLIENT["dependencies"]) < set(SERVER["dependencies"])


def test_the_public_modules_import_only_what_the_client_depends_on():
    graph = grimp.build_graph("midgard_contracts", include_external_packages=True, cache_dir=None)
    script = f"""
import json, sys
for name in {PUBLIC.split()}:
    __import__("midgard_contracts." + name)
print(json.dumps([name for name in sys.modules if name.startswith("midgard")]))
"""
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", script]))
    imported = {each for name in loaded for each in graph.find_modules_directly_imported_by(name)}
    outside = {name.partition(".")[0] for name in imported} - sys.stdlib_module_names
    needed = {Requirement(each).name for each in CLIENT["dependencies"]}
    assert outside == {"midgard_contracts", *needed}


@pytest.mark.parametrize(
    ("package", "union"),
    [(commands, commands.AnyCommand), (events, events.AnyEvent), (quotes, quotes.AnyQuote)],
)
def test_every_message_can_be_imported_from_its_package(package, union):
    assert tuple(getattr(package, each.__name__) for each in get_args(union)) == get_args(union)
