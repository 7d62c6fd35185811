"""Writes the modules that let every command, and every event, be imported from its package."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Final

from msgspec import Struct

from midgard_generators.python_source import tidied

_PACKAGES: Final = ("commands", "events")
FILES: Final = {f"contracts/midgard_contracts/{name}/exports.py": name for name in _PACKAGES}


def source(name: str) -> str:
    package = import_module(f"midgard_contracts.{name}")
    modules = [module.name for module in iter_modules(package.__path__, f"{package.__name__}.")]
    modules += ["midgard_contracts.holds.commands"] if name == "commands" else []
    homes = {
        each.__name__: module
        for module in modules
        for each in vars(import_module(module)).values()
        if isinstance(each, type) and issubclass(each, Struct) and each.__module__ == module
    }
    text = "".join(
        [
            f'"""What `{package.__name__}` exports. `deploy/generate` writes this file."""\n\n',
            *(f"from {homes[each]} import {each}\n" for each in sorted(homes)),
            "\n__all__ = [\n",
            *(f'    "{each}",\n' for each in sorted(homes)),
            "]\n",
        ]
    )
    return tidied(text, f"contracts/midgard_contracts/{name}/exports.py")
