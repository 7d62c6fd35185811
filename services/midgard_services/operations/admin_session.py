"""An operator's connection to a broker, with the token that identifies them in the log."""

import asyncio
import os
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from http import HTTPStatus
from typing import Any, Final, TypeVar

import msgspec

from midgard_contracts.commands.admin import NotePasswordReset, NoteStaffToken, OperatorCommand
from midgard_contracts.decoding import Strict, quoted
from midgard_contracts.errors import Problem, ProblemError
from midgard_contracts.fields import Meaning, rewrite
from midgard_contracts.records import Order
from midgard_contracts.values import MAX_ID
from midgard_contracts.views import Receipt
from midgard_contracts.wire import MAX_BODY_BYTES, OrderBatch, Reply, Request, commands_subject
from midgard_services.infra.accounts import Identity, open_accounts, open_tokens
from midgard_services.infra.bus import (
    Bus,
    NoAnswerError,
    NoResponderError,
    OrderLog,
    RecordLog,
    SnapshotStore,
    connect,
)
from midgard_services.infra.nats_server import DataFolder
from midgard_services.infra.nats_server.datafolder import OPERATOR_TOKEN_FILE
from midgard_services.infra.text import clean_text, fold_name
from midgard_services.infra.worlds import watch_worlds
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.broker import is_stopped_folder, url_of
from midgard_services.operations.sources.source import Source
from midgard_services.resolver.replica import recover
from midgard_services.server.settings import FIRST_OPERATOR, OPERATOR_TOKEN_VARIABLE

T = TypeVar("T")
C = TypeVar("C", bound=OperatorCommand)

# The wait is long because the resolver of a very large world may still be starting.
ANSWER_WAIT_S: Final = 120
SERVICE_WAIT_S: Final = 10
BROKER_OWNER: Final = "broker owner"
_RETRY_S: Final = 0.1
_ASK_AGAIN: Final = (HTTPStatus.ACCEPTED, HTTPStatus.SERVICE_UNAVAILABLE)


def in_admin_session(source: Source, work: Callable[["AdminSession"], Awaitable[T]]) -> T:
    async def run() -> T:
        async with _opened(source) as session:
            return await work(session)

    try:
        return asyncio.run(run())
    except ProblemError as error:
        raise ToolError(f"{error.problem.code}: {error.problem.detail}") from None


class AdminSession:
    """Sends operators' commands. On a stopped folder, it runs an admin service and a resolver."""

    def __init__(
        self, bus: Bus, url: str, folder: DataFolder | None, stack: AsyncExitStack, is_stopped: bool
    ) -> None:
        self.bus = bus
        self._url = url
        self._folder = folder
        self._stack = stack
        self._is_stopped = is_stopped
        self._resolved: set[str] = set()

    async def worlds(self) -> list[str]:
        async with watch_worlds(self.bus) as worlds:
            return [card.name for card in worlds.cards()]

    async def player_id(self, player: str) -> int:
        """Find a player's id, given the id or the account's name. `#123` always means an id."""
        digits = player.removeprefix("#")
        is_id = digits.isascii() and digits.isdecimal() and len(digits) < len(str(MAX_ID))
        if is_id and digits != player:
            return int(digits)
        accounts = await open_accounts(self.bus)
        named = await accounts.named(player)
        # A player may choose another player's id as a name. Refuse to guess, or the wrong one could
        # be banned.
        if named and is_id and named.id != int(digits) and await accounts.with_id(int(digits)):
            raise ToolError(f"{player} is an id and a name. Give '#{player}' or '#{named.id}'.")
        if named or is_id:
            return named.id if named else int(digits)
        return await self._renamed_player(player)

    async def _renamed_player(self, name: str) -> int:
        """Staff can give a player a name in one world that is not their account's."""
        found = set()
        for world in await self.worlds():
            replica = await recover(RecordLog(self.bus, world), SnapshotStore(self.bus, world))
            players = replica.world.players.values() if replica.world else ()
            found |= {each.id for each in players if fold_name(each.name) == fold_name(name)}
        if len(found) == 1:
            return found.pop()
        who = "Several players are" if found else "No account is"
        raise ToolError(f"{who} named {quoted(name)}. Give an account's name or its id.")

    async def operator(self) -> str:
        """The name of the token's holder."""
        holder = await self._holder()
        if holder is None or holder.role != "operator":
            raise _no_operator()
        return holder.name

    async def send(self, world: str, command: OperatorCommand) -> Receipt:
        """Send a command and wait for its receipt. Raise `ProblemError` if it is refused."""
        body = msgspec.json.encode(command)
        if len(body) > MAX_BODY_BYTES:
            raise ToolError(f"The order has {len(body):,} bytes, and may have {MAX_BODY_BYTES:,}.")
        request = Request(await self._token(), msgspec.Raw(body), secrets.token_hex(16))
        if self._is_stopped and world in await self.worlds():
            self._run_services(world)
        reply = await self._request_until_answered(
            commands_subject(world, "admin"), msgspec.json.encode(request)
        )
        if reply.status == HTTPStatus.OK:
            return msgspec.json.decode(reply.body, type=Receipt)
        if reply.status == HTTPStatus.UNAUTHORIZED:
            raise _no_operator()
        why = msgspec.json.decode(reply.body, type=Problem)
        raise ProblemError(why.code, why.detail)

    async def put_on_record(self, note: NotePasswordReset | NoteStaffToken) -> None:
        """Append a note to every world's order log, where it waits if no resolver runs.

        It needs no service and no token, since whoever owns the broker may be issuing the first.
        """
        holder = None
        with suppress(ToolError):
            holder = await self._holder()
        operator = await self.operator() if holder else BROKER_OWNER
        batch = OrderBatch([Order(checked(note), operator=operator)])
        for world in await self.worlds():
            await OrderLog(self.bus, world).append(batch)

    async def _holder(self) -> Identity | None:
        token = await self._token()
        async with open_tokens(self.bus) as tokens:
            return tokens.known(token)

    async def _request_until_answered(self, subject: str, request: bytes) -> Reply:
        began, was_heard = time.monotonic(), False
        while (waited := time.monotonic() - began) < ANSWER_WAIT_S:
            try:
                reply = msgspec.json.decode(await self.bus.request(subject, request), type=Reply)
                if reply.status not in _ASK_AGAIN:
                    return reply
                was_heard = True
            except NoAnswerError:
                was_heard = True
            except NoResponderError:
                if waited > SERVICE_WAIT_S and not was_heard:
                    raise ToolError(
                        "No admin service answers, so nothing was done. Start one, or connect as"
                        " a NATS user who can reach it."
                    ) from None
            await asyncio.sleep(_RETRY_S)
        raise ToolError(
            f"No answer came in {ANSWER_WAIT_S} s. The order may yet take effect, once a resolver"
            " runs: look in `midgard audit` before you give it again."
        )

    async def _token(self) -> str:
        folder, token = self._folder, os.environ.get(OPERATOR_TOKEN_VARIABLE)
        has_token_file = folder and (folder.path / OPERATOR_TOKEN_FILE).exists()
        if folder and not token and (has_token_file or self._is_stopped):
            token = folder.operator_token()
            # No server is running to install the token, so install it here.
            if self._is_stopped:
                async with open_tokens(self.bus) as tokens:
                    await tokens.install_operator(FIRST_OPERATOR, token)
        if not token:
            raise _no_operator()
        return token

    def _run_services(self, world: str) -> None:
        from midgard_services.commands.admin import make_router
        from midgard_services.commands.process import run_command_services
        from midgard_services.resolver.service import run_resolver
        from midgard_services.server.hosting import keep_running

        if not self._resolved:
            self._start(run_command_services(self.bus, self._url, [make_router], rate_limit=False))
        if world not in self._resolved:
            self._resolved.add(world)
            self._start(keep_running(world, partial(run_resolver, self.bus)))

    def _start(self, service: Awaitable[None]) -> None:
        self._stack.push_async_callback(_cancel, asyncio.ensure_future(service))


def checked(command: C) -> C:
    """For a command that passes through no command service."""
    clean = rewrite(command, Meaning.TEXT, clean_text)
    return Strict[C](type(command)).decode(msgspec.json.encode(clean))


async def _cancel(task: asyncio.Future[Any]) -> None:
    task.cancel()
    with suppress(asyncio.CancelledError):
        await task


@asynccontextmanager
async def _opened(source: Source) -> AsyncIterator[AdminSession]:
    folder = DataFolder(source.data) if source.data else None
    is_stopped = is_stopped_folder(source)
    async with url_of(source) as url, connect(url, "admin") as bus, AsyncExitStack() as stack:
        yield AdminSession(bus, url, folder, stack, is_stopped)


def _no_operator() -> ToolError:
    return ToolError(
        f"This needs an operator's token. Put a valid one in {OPERATOR_TOKEN_VARIABLE}."
    )
