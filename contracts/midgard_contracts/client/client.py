"""The client, but for the methods that are generated from the contracts."""

import asyncio
import secrets
from collections.abc import AsyncGenerator, Iterable, Sequence
from contextlib import aclosing
from typing import Any, Final, Self, TypeVar, overload
from urllib.parse import quote

import httpx
from msgspec import Raw, Struct, structs

from midgard_contracts import chat, quotes, views
from midgard_contracts.analysis import DEFAULT_MAX_AGE_S, SqlAnswer, SqlQuery
from midgard_contracts.client.bookmark import Bookmark, Entry, Place
from midgard_contracts.client.errors import DeclinedError, NoAnswerError
from midgard_contracts.client.line import TIMEOUT_S, Line
from midgard_contracts.client.messaging import Messaging
from midgard_contracts.client.methods import Methods
from midgard_contracts.client.news import News, Subscriber
from midgard_contracts.client.reading import read
from midgard_contracts.client.sockets import frames
from midgard_contracts.commands.base import Command
from midgard_contracts.errors import Problem
from midgard_contracts.events import AnyEvent
from midgard_contracts.feed import EventsPage
from midgard_contracts.holds.answers import AnyHoldFrame, HoldReceipt, PictureFrame
from midgard_contracts.holds.events import HoldEvent
from midgard_contracts.holds.pictures import apply_changes
from midgard_contracts.holds.views import Picture

T = TypeVar("T")

FOLLOW_POLL_S: Final = 0.2


class _Outcome(Struct):
    """What tells a problem and the two kinds of receipt apart."""

    code: str | None = None
    hold_position: int | None = None


class Client(Methods, Messaging):
    """One account in one world. Any number of tasks may share it.

    While the server is busy or away, a request is asked again for up to 60 s, and a stream for
    ever. `patience_s` sets one limit for both. A view shows all that this client has sent or seen.
    Pass `http` to share or tune an httpx client, which stays yours to close.
    """

    def __init__(
        self,
        address: str,
        token: str = "",
        *,
        world: str = "main",
        patience_s: float | None = None,
        http: httpx.AsyncClient | None = None,
    ) -> None:
        self._owns_http = http is None
        self._line = Line(http or httpx.AsyncClient(timeout=TIMEOUT_S), address, token, patience_s)
        self._path = f"/v1/worlds/{quote(world, safe='')}"
        self._epoch = self._position = 0
        self._bookmark = Bookmark()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        if self._owns_http:
            await self._line.http.aclose()

    @property
    def position(self) -> int:
        """The latest position in the world's log that this client has heard of."""
        return self._position

    def catch_up_with(self, seen: views.Receipt | HoldReceipt | views.View | views.Frame) -> None:
        """Make later views show what another client has sent or seen."""
        self._advance(seen)

    async def sign_up(self, name: str, password: str) -> views.Token:
        """Create an account, and act as it from now on."""
        form = views.SignUp(name, password)
        return self._adopt(await self._line.ask("POST", "/v1/accounts", form, repeatable=False))

    async def log_in(self, name: str, password: str) -> views.Token:
        """Act as this account from now on."""
        return self._adopt(await self._line.ask("POST", "/v1/tokens", views.Login(name, password)))

    async def log_out(self) -> None:
        """Revoke this client's token."""
        await self._line.ask("DELETE", "/v1/tokens", repeatable=False)
        self._line.token = ""

    async def worlds(self) -> list[views.WorldEntry]:
        return read(await self._line.ask("GET", "/v1/worlds"), views.WorldList).worlds

    async def send(
        self, command: Command, *, key: str | None = None
    ) -> views.Receipt | HoldReceipt:
        """Send any command. With a `key` that you have kept, it is safe to repeat after a crash."""
        outcome = self._outcome(await self._post_commands(command, key))
        assert not isinstance(outcome, Problem)
        return outcome

    async def send_all(
        self, commands: Sequence[Command], *, key: str | None = None
    ) -> list[views.Receipt | HoldReceipt | Problem]:
        """Log up to 100 commands for one service, in order. Each gets a receipt or a problem."""
        answer = await self._post_commands(list(commands), key)
        return [self._outcome(each) for each in read(answer, list[Raw])]

    @overload
    async def quote(self, question: quotes.TravelQuote) -> quotes.TravelAnswer: ...
    @overload
    async def quote(self, question: quotes.InterceptionQuote) -> quotes.InterceptionAnswer: ...
    @overload
    async def quote(self, question: quotes.BattleQuote) -> quotes.BattleAnswer: ...
    @overload
    async def quote(
        self, question: quotes.BuildingQuote | quotes.TrainingQuote
    ) -> quotes.CostAnswer: ...
    async def quote(self, question: quotes.AnyQuote) -> Any:
        """Ask the rules, and change nothing."""
        answer = await self._line.ask("POST", f"{self._path}/quotes", question)
        return read(answer, quotes.ANSWER_TO[type(question)])

    async def sql(self, query: str, *, max_age_s: int = DEFAULT_MAX_AGE_S) -> SqlAnswer:
        """Run one statement, with an analyst's or an operator's token."""
        asked = SqlQuery(query, self._position, max_age_s)
        return read(await self._line.ask("POST", f"{self._path}/sql", asked), SqlAnswer)

    async def say(self, alliance: int, text: str) -> chat.Message:
        """Say something in an alliance's chat."""
        path, key = f"{self._path}/alliances/{alliance}/chat", secrets.token_hex(16)
        return read(await self._line.ask("POST", path, chat.Post(text), key=key), chat.Message)

    async def post_notice(self, alliance: int, text: str) -> chat.NoticesView:
        return await self._change_notices("POST", f"{alliance}/notices", chat.Post(text))

    async def take_down_notice(self, alliance: int, notice: int) -> chat.NoticesView:
        return await self._change_notices("DELETE", f"{alliance}/notices/{notice}")

    def stream(
        self, after: str | int | None = None, *, only: views.Subscribe | None = None
    ) -> AsyncGenerator[News]:
        """Each record that this account may see, once and in order, and its alliance's chat.

        It starts after a `cursor` or a position. By default it goes on where this client's last
        stream stopped, and the first one starts from the views that the client has read. Chat that
        is said while it reconnects is missed. `only` narrows the public events that others cause.
        """
        return self._subscriber(after, only).frames()

    def entries(
        self, after: str | int | None = None, *, only: views.Subscribe | None = None
    ) -> AsyncGenerator[Entry]:
        """The events of `stream`, one by one, each with its position, time and cursor."""
        return self._subscriber(after, only).entries()

    def events(
        self, after: str | int | None = None, *, only: views.Subscribe | None = None
    ) -> AsyncGenerator[AnyEvent]:
        """The bare events of `entries`."""
        return _events_in(self.entries(after, only=only))

    async def follow(
        self, after: str | int = 0, *, types: Iterable[str] = (), live: bool = True
    ) -> AsyncGenerator[Entry]:
        """Every event of the world after a position or a `cursor`, for an analyst or an operator.

        It reads the past and then waits for more, unless `live` is false.
        """
        query = {"after": after, "types": types if isinstance(types, str) else ",".join(types)}
        patience_s = self._line.stream_patience_s
        while True:
            answer = await self._line.ask(
                "GET", f"{self._path}/events", query=query, patience_s=patience_s
            )
            page = self._note(read(answer, EventsPage))
            for each in page.events:
                cursor = f"{page.epoch}-{each.position}-{each.index}"
                yield Entry(**structs.asdict(each), cursor=cursor)
            query["after"] = page.cursor
            if page.cursor == f"{page.epoch}-{page.position}":
                if not live:
                    return
                await asyncio.sleep(FOLLOW_POLL_S)

    async def watch_hold(self, hold: int) -> AsyncGenerator[tuple[Picture, tuple[HoldEvent, ...]]]:
        """A hold's picture after each change, with the events on the way, until the hold is over.

        Watching makes it run. After a lost connection, the picture is whole but events are missed.
        """
        path = f"/holds/{hold}/stream"
        async with aclosing(frames(self._line, self._path, path, AnyHoldFrame, dict)) as watched:
            async for frame in watched:
                if isinstance(frame, PictureFrame):
                    picture, events = frame.picture, ()
                else:
                    picture, events = apply_changes(picture, frame.changes), frame.events
                yield picture, events

    def _subscriber(self, after: str | int | None, only: views.Subscribe | None) -> Subscriber:
        latest = Place(self._epoch, self._position)
        return Subscriber(
            self._line, self._path, self._bookmark, self._advance, after, latest, only
        )

    async def _rows(
        self, path: str, query: views.PagedQuery, shape: type[Any], field: str
    ) -> AsyncGenerator[Any]:
        while True:
            page = await self._view(path, query, shape)
            for row in getattr(page, field):
                yield row
            if page.next is None:
                return
            query = structs.replace(query, after=page.next)

    async def _command(self, command: Command, receipt: type[T]) -> T:
        return self._note(read(await self._post_commands(command, None), receipt))

    async def _view(self, path: str, query: views.Query, shape: type[T]) -> T:
        given = {name: value for name, value in structs.asdict(query).items() if value is not None}
        if not isinstance(given.get("types", ""), str):
            given["types"] = ",".join(given["types"])
        in_path = {name: given.pop(name) for name in list(given) if f"{{{name}}}" in path}
        path = self._path + path.format_map({k: quote(str(v), safe="") for k, v in in_path.items()})

        async def ask(patience_s: float | None) -> bytes:
            wanted = given | {"min_position": self._position}
            return await self._line.ask("GET", path, query=wanted, patience_s=patience_s)

        try:
            answer = await ask(patience_s=0)
        except NoAnswerError:
            # After a restore, our position may lie beyond the log's end. A new epoch shows that.
            self._advance(read(await self._line.ask("GET", self._path), views.View))
            answer = await ask(patience_s=None)
        return self._note(read(answer, shape))

    async def _post_commands(self, body: object, key: str | None) -> bytes:
        key = secrets.token_hex(16) if key is None else key
        try:
            return await self._line.ask("POST", f"{self._path}/commands", body, key=key)
        except DeclinedError as error:
            self._note(error.problem)
            raise

    async def _change_notices(
        self, method: str, path: str, body: chat.Post | None = None
    ) -> chat.NoticesView:
        path = f"{self._path}/alliances/{path}"
        return read(await self._line.ask(method, path, body, repeatable=False), chat.NoticesView)

    def _outcome(self, data: bytes | Raw) -> views.Receipt | HoldReceipt | Problem:
        kind = read(data, _Outcome)
        if kind.code:
            return self._note(read(data, Problem))
        if kind.hold_position is None:
            return self._note(read(data, views.Receipt))
        return self._note(read(data, HoldReceipt))

    def _adopt(self, answer: bytes) -> views.Token:
        token = read(answer, views.Token)
        self._line.token = token.token
        return token

    def _note(self, answer: T) -> T:
        if (place := self._advance(answer)).position:
            self._bookmark.note_answer(answer, place)
        return answer

    def _advance(self, answer: object) -> Place:
        seen = getattr(answer, "epoch", None) or 0, getattr(answer, "position", None) or 0
        self._epoch, self._position = max((self._epoch, self._position), seen)
        return Place(*seen)


async def _events_in(entries: AsyncGenerator[Entry]) -> AsyncGenerator[AnyEvent]:
    async with aclosing(entries):
        async for entry in entries:
            yield entry.event
