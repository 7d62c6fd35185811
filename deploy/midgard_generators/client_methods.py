"""Writes the client's method for each command and view."""

import inspect
import textwrap
from types import NoneType, UnionType
from typing import Annotated, Any, Final, Literal, Union, get_args, get_origin

from msgspec import Struct
from msgspec.structs import FieldInfo, fields

from midgard_contracts.commands import ClientCommand
from midgard_contracts.commands.base import Command
from midgard_contracts.commands.holds import LoggedInHold
from midgard_contracts.fields import Meaning, declares
from midgard_contracts.views import PagedQuery, Query
from midgard_generators.python_source import tidied
from midgard_services.gateway.route_types import Route, W
from midgard_services.gateway.routes import ROUTES
from midgard_services.gateway.schemas.openapi import operation_id

FILE: Final = "contracts/midgard_contracts/client/methods.py"
_DOCSTRING_WIDTH: Final = 86

_HEAD: Final = '''"""A method for each command and view. `deploy/generate` writes this file."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator
from typing import Any, Literal, TypeVar

{imports}

T = TypeVar("T")


class Methods(ABC):
    @abstractmethod
    async def _command(self, command: Command, receipt: type[T]) -> T: ...

    @abstractmethod
    async def _view(self, path: str, query: Query, shape: type[T]) -> T: ...

    @abstractmethod
    def _rows(
        self, path: str, query: PagedQuery, shape: type[Any], field: str
    ) -> AsyncGenerator[Any]: ...
'''


def view_routes() -> list[Route]:
    reads = (r for r in ROUTES if r.method == "GET" and r.query and issubclass(r.query, Query))
    return [route for route in reads if route.response is not str]


def method_name(route: Route) -> str:
    return operation_id(route).removeprefix("read_")


def source() -> str:
    imports = {
        "from midgard_contracts.commands.base import Command",
        "from midgard_contracts.holds.answers import HoldReceipt",
        "from midgard_contracts.views import PagedQuery, Query, Receipt",
    }
    methods = [_command(command, imports) for command in get_args(ClientCommand)]
    methods += [_view(route, imports) for route in view_routes()]
    methods += [_iterator(route, imports) for route in view_routes() if _is_paged(route)]
    text = _HEAD.format(imports="\n".join(sorted(imports))) + "".join(methods)
    return tidied(text, FILE)


def _command(command: type[Command], imports: set[str]) -> str:
    receipt = "HoldReceipt" if command in get_args(LoggedInHold) else "Receipt"
    summary = (inspect.getdoc(command) or "").partition("\n\n")[0].partition(" Leave out ")[0]
    call = f"await self._command({_construction(command, imports)}, {receipt})"
    return _method(str(command.__struct_config__.tag), command, "", receipt, summary, call, imports)


def _view(route: Route, imports: set[str]) -> str:
    assert route.query, "`view_routes` gives only routes with a query"
    path, view = route.path.removeprefix(W), _written(route.response, imports)
    call = f"await self._view({path!r}, {_construction(route.query, imports)}, {view})"
    return _method(method_name(route), route.query, path, view, route.summary, call, imports)


def _is_paged(route: Route) -> bool:
    return route.query is not None and issubclass(route.query, PagedQuery)


def _iterator(route: Route, imports: set[str]) -> str:
    """The view's first list is the one that it pages."""
    assert route.query, "a paged route has a query"
    rows = next(field for field in fields(route.response) if get_origin(field.type) is list)
    path, view = route.path.removeprefix(W), _written(route.response, imports)
    query = _construction(route.query, imports, without="offset")
    call = f"self._rows({path!r}, {query}, {view}, {rows.name!r})"
    name, returns = (
        method_name(route),
        f"AsyncGenerator[{_written(get_args(rows.type)[0], imports)}]",
    )
    summary = f"Each row of `{name}`, read in pages of `limit`."
    return _method(f"iter_{name}", route.query, path, returns, summary, call, imports, "offset")


def _method(
    name: str,
    shape: type[Struct],
    path: str,
    returns: str,
    summary: str,
    call: str,
    imports: set[str],
    without: str = "",
) -> str:
    """What goes in the path may be given by position, and all else by name."""
    in_path: list[str] = []
    named: list[str] = []
    for field in sorted(_asked_for(shape, without), key=lambda field: not field.required):
        default = "" if field.required else f" = {field.default!r}"
        parameter = f"{field.name}: {_written(field.type, imports)}{default}"
        (in_path if f"{{{field.name}}}" in path else named).append(parameter)
    parameters = ", ".join(["self", *in_path, *(["*", *named] if named else [])])
    lines = textwrap.wrap(summary, _DOCSTRING_WIDTH)
    summary = "\n        ".join([*lines, ""] if len(lines) > 1 else lines)
    return f'''
    {"async " * call.startswith("await")}def {name}({parameters}) -> {returns}:
        """{summary}"""
        return {call}
'''


def _asked_for(shape: type[Struct], without: str) -> list[FieldInfo]:
    """The client fills in `min_position` by itself, and the server its own text."""
    return [
        field
        for field in fields(shape)
        if field.name not in ("min_position", without)
        and not declares(field.type, Meaning.SERVER_TEXT)
    ]


def _construction(shape: type[Struct], imports: set[str], without: str = "") -> str:
    given = ", ".join(f"{field.name}={field.name}" for field in _asked_for(shape, without))
    return f"{_written(shape, imports)}({given})"


def _written(shape: Any, imports: set[str]) -> str:
    """A type as source code. The import that it needs is added to `imports`."""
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
    return str(shape.__name__)
