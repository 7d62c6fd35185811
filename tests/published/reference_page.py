"""Writes docs/reference.md from the contracts."""

import inspect
from pathlib import Path
from typing import get_args

from msgspec import inspect as shapes

from midgard_contracts.codes import REFUSAL_CODES, REQUEST_CODES
from midgard_contracts.commands import COMMANDS_OF
from midgard_contracts.commands.admin import OperatorCommand
from midgard_contracts.errors import problem
from midgard_contracts.events import AnyEvent
from midgard_contracts.holds.events import HoldEvent
from midgard_contracts.quotes import AnyQuote
from midgard_services.gateway.routes import ROUTES, SOCKET_ROUTES, W
from tests.published.client_methods import method_name, view_routes
from tests.rules_page import table

PAGE = Path(__file__).parents[2] / "docs" / "reference.md"
TOKEN = {"anyone": "no", "viewer": "optional", "token": "yes"}
HEAD = """# Reference

Every route, command, event and code. `python -m tests.published` writes this page from the
contracts. [The API](api.md) explains their use, and `/openapi.json` has each field's type and
bounds. `W` stands for `/v1/worlds/{world}`. A field marked `?` may be left out.
"""


def text():
    sections = [
        HEAD,
        "## Routes\n",
        table("route, parameters, token, the client's view, gives or does", _routes()),
        "## Commands\n",
        "Each has a [client](client.md) method of its name. † needs an operator's token.\n",
    ]
    for service, commands in COMMANDS_OF.items():
        sections += [f"### {service}\n", _messages(commands)]
    sections += [
        "## Quotes\n",
        _messages(AnyQuote),
        "## Events\n",
        "A client gets only the events, and the parts of them, that its account may see.\n",
        _messages(AnyEvent),
        "## A hold's events\n",
        _messages(HoldEvent),
        "## Codes\n",
        "### Of any request or stream\n",
        table(
            "`code`, status, meaning",
            [(f"`{code}`", problem(code, "").status, says) for code, says in REQUEST_CODES.items()],
        ),
        "### Refusals\n",
        "Each has the status 409.\n",
        table("`code`, meaning", [(f"`{code}`", says) for code, says in REFUSAL_CODES.items()]),
    ]
    return "\n".join(sections)


def _routes():
    for route in ROUTES:
        method = f"`{method_name(route)}`" if route in view_routes() else ""
        yield _route(route.method, route), _query(route), TOKEN[route.access], method, route.summary
    for route in SOCKET_ROUTES:
        yield _route("WS", route), _query(route), "a ticket", "", route.summary


def _route(method, route):
    return f"`{method} {route.path.replace(W, 'W')}`"


def _query(route):
    fields = shapes.type_info(route.query).fields if route.query else ()
    return _fields(field for field in fields if f"{{{field.name}}}" not in route.path)


def _messages(union):
    rows = [
        (
            f"`{each.__struct_config__.tag}`{' †' if issubclass(each, OperatorCommand) else ''}",
            _fields(shapes.type_info(each).fields),
            " ".join(inspect.cleandoc(each.__doc__ or "").split()),
        )
        for each in get_args(union)
    ]
    return table("`type`, fields, notes", rows)


def _fields(fields):
    return ", ".join(
        f"`{field.encode_name}`{'' if field.required else '?'}"
        for field in sorted(fields, key=lambda field: not field.required)
    )
