"""The contracts import in any order, and keep the names that release 1 had."""

import subprocess
import sys
from graphlib import TopologicalSorter
from importlib import import_module
from pkgutil import iter_modules

import grimp

from midgard_contracts import views


def packages_above(module):
    parts = module.split(".")
    return {".".join(parts[:end]) for end in range(1, len(parts))}


def test_there_is_no_cycle_even_through_a_packages_init():
    graph = grimp.build_graph("midgard_contracts", cache_dir=None)
    needs = {}
    for module in graph.modules:
        imported = graph.find_modules_directly_imported_by(module)
        # Importing a module first runs each package above it that is not already running.
        packages = {package for each in imported for package in packages_above(each)}
        needs[module] = (imported | packages) - packages_above(module) - {module}

    assert set(TopologicalSorter(needs).static_order()) == graph.modules


def test_the_bare_package_loads_nothing_until_it_is_used():
    script = """
import sys, midgard_contracts
print([name for name in sys.modules if name.startswith(("midgard", "msgspec"))])
print(midgard_contracts.holds.commands.PostBounty.__name__, midgard_contracts.commands.MAX_LIST)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)

    assert printed.splitlines() == ["['midgard_contracts']", "PostBounty 100"]


def test_every_view_can_be_imported_from_the_package():
    defined = {
        name
        for module in iter_modules(views.__path__, f"{views.__name__}.")
        for name, value in vars(import_module(module.name)).items()
        if isinstance(value, type) and value.__module__ == module.name
    }

    assert {"VillageView", "Receipt", "MapQuery"} <= defined <= set(views.__all__)
