"""Writes the client's method for each command and view."""

import inspect
import subprocess
import sys
import textwrap
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin

from msgspec.structs import fields

from midgard_contracts.commands import ClientCommand
from midgard_contracts.commands.holds import LoggedInHold
from midgard_contracts.views import Query
from midgard_services.gateway.routes import ROUTES, W
from midgard_services.gateway.schemas.openapi import operation_id

ROOT = Path(__file__).parents[2]
FILE = ROOT / "contracts" / "midgard_contracts" / "client" / "methods.py"
# The client or the service fills these in.
NOT_ASKED_FOR = ("min_position", "name_key", "tag_key")
DOCSTRING_WIDTH = 86

HEAD = '''"""A method for each command and view. `python -m tests.published` writes this file."""

from abc import ABC, abstractmethod
from typing import Literal, TypeVar

{imports}

T = TypeVar("T")


class Methods(ABC):
    @abstractmethod
    async def _command(self, command: Command, receipt: type[T]) -> T: ...

    @abstractmethod
    async def _view(self, path: str, query: Query, shape: type[T]) -> T: ...
'''


def view_routes():
    reads = (r for r in ROUTES if r.method == "GET" and r.query and issubclass(r.query, Query))
    return [route for route in reads if route.response is not str]


def method_name(route):
    return operation_id(route).removeprefix("read_")


def source():
    imports = {
        "from midgard_contracts.commands.base import Command",
        "from midgard_contracts.holds.answers import HoldReceipt",
        "from midgard_contracts.views import Query, Receipt",
    }
    methods = [_command(command, imports) for command in get_args(ClientCommand)]
    methods += [_view(route, imports) for route in view_routes()]
    text = HEAD.format(imports="\n".join(sorted(imports))) + "".join(methods)
    return _ruff(_ruff(text, "check", "--select", "I", "--fix"), "format")


def _command(command, imports):
    receipt = "HoldReceipt" if command in get_args(LoggedInHold) else "Receipt"
    summary = inspect.getdoc(command).partition("\n\n")[0].partition(" Leave out ")[0]
    call = f"self._command({_construction(command, imports)}, {receipt})"
    return _method(command.__struct_config__.tag, command, "", receipt, summary, call, imports)


def _view(route, imports):
    path, view = route.path.removeprefix(W), _written(route.response, imports)
    call = f"self._view({path!r}, {_construction(route.query, imports)}, {view})"
    return _method(method_name(route), route.query, path, view, route.summary, call, imports)


def _method(name, shape, path, returns, summary, call, imports):
    """What goes in the path may be given by position, and all else by name."""
    in_path, named = [], []
    for field in sorted(_asked_for(shape), key=lambda field: not field.required):
        default = "" if field.required else f" = {field.default!r}"
        parameter = f"{field.name}: {_written(field.type, imports)}{default}"
        (in_path if f"{{{field.name}}}" in path else named).append(parameter)
    parameters = ", ".join(["self", *in_path, *(["*", *named] if named else [])])
    lines = textwrap.wrap(summary, DOCSTRING_WIDTH)
    summary = "\n        ".join([*lines, ""] if len(lines) > 1 else lines)
    return f'''
    async def {name}({parameters}) -> {returns}:
        """{summary}"""
        return await {call}
'''


def _asked_for(shape):
    return [field for field in fields(shape) if field.name not in NOT_ASKED_FOR]


def _construction(shape, imports):
    given = ", ".join(f"{field.name}={field.name}" for field in _asked_for(shape))
    return f"{_written(shape, imports)}({given})"


def _written(shape, imports):
    origin, arguments = get_origin(shape), get_args(shape)
    if origin is Annotated:
        return _written(arguments[0], imports)
    if origin is Literal:
        return f"Literal[{', '.join(map(repr, arguments))}]"
    if origin in (Union, UnionType):
        return " | ".join(_written(each, imports) for each in arguments)
    if origin:
        return f"{origin.__name__}[{', '.join(_written(each, imports) for each in arguments)}]"
    if shape in (NoneType, ...):
        return "None" if shape is NoneType else "..."
    if shape.__module__ != "builtins":
        imports.add(f"from {shape.__module__} import {shape.__name__}")
    return shape.__name__


def _ruff(text, *arguments):
    command = [sys.executable, "-m", "ruff", *arguments, "--quiet", "--stdin-filename", FILE]
    return subprocess.check_output(command, input=text, encoding="utf-8", cwd=ROOT)
