"""Passes commands and quotes, unchanged, to the service that takes their `type`."""

import secrets
from collections.abc import Awaitable, Callable, Mapping
from http import HTTPStatus
from typing import Any, Final

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from midgard_contracts.commands import MAX_LIST, SERVICE_OF, ClientCommand
from midgard_contracts.commands.base import Command
from midgard_contracts.decoding import Strict
from midgard_contracts.errors import Problem, ProblemError
from midgard_contracts.quotes import SERVICE_OF_QUOTE, AnyQuote, Quote
from midgard_contracts.views import Receipt
from midgard_contracts.wire import MAX_KEY_LENGTH, Request, commands_subject, quotes_subject
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import Answer, Call, header, refuse
from midgard_services.gateway.relay import decoded, relay
from midgard_services.infra.bus import Bus

_KEY_HEADER: Final = b"idempotency-key"
_KEY_BYTES: Final = 16
_OUTCOME_UNKNOWN: Final = "The outcome is unknown: ask again with the same Idempotency-Key."
_UNREADABLE: Final = (msgspec.DecodeError, UnicodeError, RecursionError)


class _Typed(Struct, gc=False):
    type: str


# A peek reads to the body's end, so only one whole JSON value is ever put into a `Request`.
_peek: Final = msgspec.json.Decoder(_Typed).decode
_COMMAND: Final = Strict[Any](ClientCommand)
_LIST: Final = Strict[list[Raw]](list[Raw])
_QUOTE: Final = Strict[Any](AnyQuote)


async def send_commands(gateway: Gateway, call: Call) -> Answer:
    service, key = _service_of_commands(call.body), _key_of(call)
    subject, request = (
        commands_subject(call.world, service),
        Request(call.token, Raw(call.body), key),
    )
    try:
        answer = await relay(gateway.bus, subject, request, service, _OUTCOME_UNKNOWN)
    except ProblemError as error:
        answer = refuse(error.problem)
    return answer.with_header(_KEY_HEADER, key)


async def send_command(bus: Bus, token: str, world: str, command: Command) -> Receipt:
    """For the gateway's own commands. Raises `ProblemError` if one is refused."""
    service = SERVICE_OF[str(command.__struct_config__.tag)]
    request = Request(token, Raw(msgspec.json.encode(command)))
    return decoded(await relay(bus, commands_subject(world, service), request, service), Receipt)


async def send_one_command(gateway: Gateway, call: Call) -> Answer:
    if _is_list(call.body):
        detail = "This route takes one command. Send a list to `commands/list`."
        raise ProblemError("invalid_command", detail)
    return _pending_as_error(await send_commands(gateway, call))


async def send_command_list(gateway: Gateway, call: Call) -> Answer:
    if not _is_list(call.body):
        detail = "This route takes a list of commands. Send a single one to `commands/one`."
        raise ProblemError("invalid_command", detail)
    return _pending_as_error(await send_commands(gateway, call))


SENDERS: Final = (send_commands, send_one_command, send_command_list)


def ask_only(kind: type[Quote]) -> Callable[[Gateway, Call], Awaitable[Answer]]:
    """A handler that takes quotes of one type."""
    strict = Strict[Any](kind)

    async def ask(gateway: Gateway, call: Call) -> Answer:
        strict.decode(call.body)
        return await ask_quote(gateway, call)

    # The handler's name is the route's `operationId`.
    ask.__name__ = f"ask_{kind.__struct_config__.tag}"
    return ask


async def ask_quote(gateway: Gateway, call: Call) -> Answer:
    service = _service_of(call.body, SERVICE_OF_QUOTE, _QUOTE)
    request = Request(call.token, Raw(call.body))
    return await relay(gateway.bus, quotes_subject(call.world, service), request, service)


def _pending_as_error(answer: Answer) -> Answer:
    """Generated clients take the body of any 2xx answer for a result, and a 202 has a problem."""
    if answer.status != HTTPStatus.ACCEPTED:
        return answer
    status = HTTPStatus.SERVICE_UNAVAILABLE.value
    why = replace(msgspec.json.decode(answer.body, type=Problem), status=status)
    return replace(answer, status=status, body=msgspec.json.encode(why))


def _is_list(body: bytes) -> bool:
    return body.lstrip().startswith(b"[")


def _service_of_commands(body: bytes) -> str:
    if not _is_list(body):
        return _service_of(body, SERVICE_OF, _COMMAND)
    if commands := _LIST.decode(body):
        return _service_of(commands[0], SERVICE_OF, _COMMAND, "[0]")
    raise ProblemError("invalid_command", f"The list is empty. Send 1 to {MAX_LIST} commands.")


def _service_of(
    data: bytes | Raw, services: Mapping[str, str], strict: Strict[Any], path: str = ""
) -> str:
    try:
        return services[_peek(data).type]
    except (*_UNREADABLE, KeyError):
        # What the peek cannot route, the strict decoder refuses, and it names the cause.
        return services[strict.decode(data, path).__struct_config__.tag]


def _key_of(call: Call) -> str:
    key = header(call.scope, _KEY_HEADER)
    if key is None:
        # Made here, not by the service, so that a client has it even if the service never answers.
        return secrets.token_hex(_KEY_BYTES)
    if 0 < len(key) <= MAX_KEY_LENGTH and key.isascii() and key.isprintable():
        return key
    detail = f"`Idempotency-Key` must be 1 to {MAX_KEY_LENGTH} printable ASCII characters."
    raise ProblemError("invalid_command", detail)
