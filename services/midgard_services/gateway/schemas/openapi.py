"""The HTTP API, as OpenAPI 3.1."""

import inspect
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Final

import msgspec

from midgard_contracts.codes import REQUEST_CODES
from midgard_contracts.errors import Problem, problem
from midgard_contracts.wire import MAX_KEY_LENGTH, WORLD_NAME_PATTERN
from midgard_services.gateway import analysis, chatting, commands
from midgard_services.gateway.hosting import mail, results
from midgard_services.gateway.route_types import Route, SocketRoute
from midgard_services.gateway.schemas.shapes import (
    COMMAND_LIST,
    COMMAND_OR_LIST,
    Json,
    Shapes,
    reference,
    used_by,
)

_DESCRIPTION: Final = """\
A persistent Norse strategy game. Ids are integers, and fields that end in `_ms` are game \
milliseconds. Clients must ignore fields and event types that they do not know, and expect new \
values in an answer's enums. `/asyncapi.json` describes the WebSocket streams."""

_SECURITY: Final[Json] = {"anyone": [], "viewer": [{}, {"token": []}]}
_TEXT: Final = {"type": "string"}
_KEY: Final = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "A request that is sent again with its key takes effect once.",
    "schema": {"type": "string", "pattern": "^[!-~]([ -~]*[!-~])?$", "maxLength": MAX_KEY_LENGTH},
}
_IF_NONE_MATCH: Final = {
    "name": "If-None-Match",
    "in": "header",
    "description": "The `ETag` of the copy that the client has.",
    "schema": _TEXT,
}
_WORLD: Final = {
    "name": "world",
    "in": "path",
    "required": True,
    "description": "`GET /v1/worlds` lists the worlds.",
    "schema": {"type": "string", "pattern": f"^{WORLD_NAME_PATTERN}$"},
    "example": "main",
}
_BODIES: Final[dict[object, Json]] = {
    commands.send_commands: COMMAND_OR_LIST,
    commands.send_command_list: COMMAND_LIST,
}
_HEADERS: Final = {
    "Content-Disposition": ("The file's name.", "string"),
    "ETag": ("For `If-None-Match`.", "string"),
    "Idempotency-Key": ("The request's key, which is generated if it had none.", "string"),
    "Midgard-Epoch": ("The epoch of the data.", "integer"),
    "Midgard-Position": ("The position of the data.", "integer"),
    "Retry-After": ("Seconds to wait before asking again.", "integer"),
    "WWW-Authenticate": ("`Bearer`.", "string"),
}
_PROBLEMS: Final = {
    202: ("Pending", "Retry-After"),
    400: ("Invalid",),
    401: ("Unauthenticated", "WWW-Authenticate"),
    403: ("Forbidden",),
    404: ("NotFound",),
    409: ("Refused",),
    413: ("TooLarge",),
    422: ("KeyReused",),
    429: ("RateLimited", "Retry-After"),
    500: ("Failed",),
    503: ("Unavailable", "Retry-After"),
}
_REFUSED: Final = "The rules say no. `code` says why. With a `position`, the refusal is on record."


def openapi(routes: Sequence[Route], sockets: Sequence[SocketRoute]) -> Json:
    types = [each for route in routes for each in (route.body, route.response) if each]
    shapes = Shapes([Problem, *types, *(socket.frames for socket in sockets)])
    paths: Json = {}
    for route in routes:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, shapes)
    problems = {name: _problem(status, *heads) for status, (name, *heads) in _PROBLEMS.items()}
    # OpenAPI cannot describe a WebSocket, but generated code needs the types of its frames.
    frames = {_frames_name(socket): shapes.of(socket.frames) for socket in sockets}
    requests = [each.get("requestBody") for path in paths.values() for each in path.values()]
    shapes.require_what_is_always_sent(used_by(requests, shapes.components))
    schemas = used_by([paths, problems, frames], shapes.components) | frames
    answers = [each["responses"] for path in paths.values() for each in path.values()]
    for schema in used_by([answers, frames], schemas).values():
        # What an answer holds may gain fields, even if a request is refused for unknown ones.
        schema.pop("additionalProperties", None)
    token = "From `POST /v1/accounts` or `POST /v1/tokens`, or one issued to staff."
    return {
        "openapi": "3.1.0",
        "info": info(_DESCRIPTION),
        "servers": [{"url": "/"}],
        "paths": paths,
        "components": {
            "securitySchemes": {
                "token": {"type": "http", "scheme": "bearer", "description": token}
            },
            "responses": problems,
            "schemas": schemas,
        },
    }


def _frames_name(socket: SocketRoute) -> str:
    return "HoldStreamFrame" if "/holds/" in socket.path else "StreamFrame"


def info(description: str) -> Json:
    return {"title": "Midgard", "version": version("midgard-backend"), "description": description}


def operation_id(route: Route) -> str:
    """Views share their handlers, so each goes by its query's tag."""
    handler = route.handler.__name__.lstrip("_")
    if handler.startswith("show") and route.query:
        return str(route.query.__struct_config__.tag)
    return handler


def query_fields(query: type[msgspec.Struct]) -> Iterator[tuple[msgspec.structs.FieldInfo, Json]]:
    """Each field with its schema. A URL has no null, so there a field is just left out."""
    for field in msgspec.structs.fields(query):
        schema = msgspec.json.schema(field.type)
        schema = next(each for each in schema.get("anyOf", [schema]) if each != {"type": "null"})
        has_default = not field.required and field.default not in (None, "")
        yield field, schema | ({"default": field.default} if has_default else {})


def _operation(route: Route, shapes: Shapes) -> Json:
    problems = {
        str(status): {"$ref": f"#/components/responses/{_PROBLEMS[status][0]}"}
        for status in sorted(set(_statuses(route)))
    }
    operation = {
        "operationId": operation_id(route),
        "summary": route.summary,
        "security": _SECURITY.get(route.access, [{"token": []}]),
        "parameters": list(_parameters(route)),
        "responses": _successes(route, shapes) | problems,
    }
    if route.query and route.query.__doc__:
        operation["description"] = inspect.cleandoc(route.query.__doc__)
    if route.body:
        body = _BODIES.get(route.handler) or shapes.of(route.body)
        operation["requestBody"] = {"required": True, "content": _json(body)}
    return operation


def _parameters(route: Route) -> Iterator[Json]:
    if "{world}" in route.path:
        yield _WORLD
    for field, schema in query_fields(route.query) if route.query else ():
        where = "path" if f"{{{field.encode_name}}}" in route.path else "query"
        yield {"name": field.encode_name, "in": where, "required": field.required, "schema": schema}
    if route.handler in (*commands.SENDERS, chatting.say, mail.send_mail):
        yield _KEY
    if route.handler is analysis.show_atlas:
        yield _IF_NONE_MATCH


def _successes(route: Route, shapes: Shapes) -> Json:
    if route.response is None:
        return {"204": {"description": "Done."}}
    done: Json = {"description": "Done.", "content": _json(shapes.of(route.response))}
    if route.response is str:
        done["content"] = {"text/plain": {"schema": _TEXT}}
    elif route.handler is analysis.send_snapshot:
        done["content"] = {"application/octet-stream": {}, "application/zip": {}}
        done["headers"] = _headers("Content-Disposition", "Midgard-Epoch", "Midgard-Position")
    elif route.handler in commands.SENDERS:
        done["description"] = "A receipt; for a list, a receipt or a problem for each command."
        done["headers"] = _headers("Idempotency-Key")
    elif route.handler is analysis.show_atlas:
        tagged = {"headers": _headers("ETag")}
        return {"200": done | tagged, "304": {"description": "The copy is current."} | tagged}
    return {"200": done}


def _statuses(route: Route) -> Iterator[int]:
    """Those of the problems that a route can answer with."""
    in_world, writes = "{world}" in route.path, route.method != "GET"
    yield 500
    if route.query or route.body:
        yield from (400, 503)
    if route.access != "anyone" or route.path in ("/v1/tokens", "/v1/recoveries"):
        yield from (401, 503)
    if in_world:
        yield from (404, 429, 503)
    if route.access in ("owner", "moderator", "operator"):
        yield from (403, 404, 409, 429)
    if route.path in ("/map.sql", "/v1/hall-of-fame", "/v1/worlds"):
        yield from (404, 429, 503)
    if route.handler is results.read_results:
        yield 409
    if in_world and route.access == "token":
        yield from (403, 409)
    if route.body and writes:
        yield from (413, 429)
    if route.path in ("/v1/accounts", "/v1/recoveries"):
        yield from (403, 409)
    if route.handler in commands.SENDERS:
        yield 422
    if route.handler is commands.send_commands:
        yield 202


def _problem(status: int, *headers: str) -> Json:
    meanings = [
        f"- `{code}`: {meaning}"
        for code, meaning in REQUEST_CODES.items()
        if problem(code, "").status == status
    ]
    return {
        "description": _REFUSED if status == problem("", "").status else "\n".join(meanings),
        "headers": _headers(*headers),
        "content": {"application/problem+json": {"schema": reference("Problem")}},
    }


def _headers(*names: str) -> Json:
    return {
        name: {"description": _HEADERS[name][0], "schema": {"type": _HEADERS[name][1]}}
        for name in names
    }


def _json(schema: Json) -> Json:
    return {"application/json": {"schema": schema}}
