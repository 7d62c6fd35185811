"""Bots play a running world through its HTTP API, as any client does."""

import asyncio
import secrets
import time
from collections.abc import Mapping
from http import HTTPStatus
from typing import Final, TypeVar

import httpx
import msgspec
import structlog

from midgard_contracts import views
from midgard_contracts.commands import ClientCommand
from midgard_contracts.commands.map import JoinWorld
from midgard_contracts.errors import Problem
from midgard_contracts.ruleset.schema import Ruleset
from midgard_services.bots.memory import SURVEY_RADIUS, Cell, Sight
from midgard_services.bots.mind import Bot

T = TypeVar("T")

_ATTEMPTS: Final = 4
_RETRY_S: Final = 1.0
_TIMEOUT_S: Final = 30.0
_MOST_REPORTS: Final = 50
_ASK_AGAIN: Final = (
    HTTPStatus.ACCEPTED,
    HTTPStatus.TOO_MANY_REQUESTS,
    HTTPStatus.SERVICE_UNAVAILABLE,
)
# The bots sleep by their own reckoning of game time, and check it this often.
_CLOCK_CHECK_S: Final = 10.0

logger = structlog.get_logger()


class DeclinedError(Exception):
    """The server answered with a problem."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(f"{problem.code}: {problem.detail}")
        self.code = problem.code
        self.on_record = problem.position is not None


async def play_live(address: str, world: str, passwords: Mapping[Bot, str]) -> None:
    """Play each bot on the account of its name, until cancelled."""
    # The address is the server's own, so the environment's proxies must not come between.
    async with httpx.AsyncClient(base_url=address, timeout=_TIMEOUT_S, trust_env=False) as http:
        public = _Client(http, world)
        rules = (await public.get("/ruleset", views.RulesetView)).ruleset
        clock = _GameClock(await public.get("", views.WorldView))
        async with asyncio.TaskGroup() as group:
            group.create_task(clock.follow(public))
            for bot, password in passwords.items():
                group.create_task(_Seat(bot, password, _Client(http, world), rules, clock).play())


class _Client:
    def __init__(self, http: httpx.AsyncClient, world: str) -> None:
        self._http = http
        self._world_path = f"/v1/worlds/{world}"
        self.token = ""

    async def log_in(self, name: str, password: str) -> None:
        self.token = ""
        login = {"name": name, "password": password}
        self.token = (await self._ask("POST", "/v1/tokens", views.Token, body=login)).token

    async def get(self, path: str, view: type[T], **query: int) -> T:
        return await self._ask("GET", self._world_path + path, view, query=query)

    async def send(self, command: ClientCommand) -> views.Receipt:
        return await self._ask("POST", f"{self._world_path}/commands", views.Receipt, body=command)

    async def _ask(
        self,
        method: str,
        path: str,
        answer: type[T],
        body: object = None,
        query: Mapping[str, int] | None = None,
    ) -> T:
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        content = None
        if body is not None:
            content = msgspec.json.encode(body)
            headers |= {"Content-Type": "application/json", "Idempotency-Key": secrets.token_hex()}
        for _ in range(_ATTEMPTS):
            response = await self._http.request(
                method, path, params=query, content=content, headers=headers
            )
            if response.status_code not in _ASK_AGAIN:
                break
            await asyncio.sleep(float(response.headers.get("Retry-After", _RETRY_S)))
        if response.is_success and response.status_code not in _ASK_AGAIN:
            return msgspec.json.decode(response.content, type=answer)
        raise DeclinedError(msgspec.json.decode(response.content, type=Problem))


class _GameClock:
    def __init__(self, world: views.WorldView) -> None:
        self._set(world)

    def _set(self, world: views.WorldView) -> None:
        runs = world.clock == "wall" and not world.paused and not world.winner
        self._ms_per_s = 1_000 * world.speed if runs else 0
        self._read_ms, self._read_s = world.now_ms, time.monotonic()

    async def follow(self, public: _Client) -> None:
        while True:
            await asyncio.sleep(_CLOCK_CHECK_S)
            try:
                self._set(await public.get("", views.WorldView))
            except (DeclinedError, httpx.TransportError) as error:
                logger.warning("bots_clock_unread", cause=repr(error))

    def now_ms(self) -> int:
        return self._read_ms + int((time.monotonic() - self._read_s) * self._ms_per_s)

    async def reach(self, at_ms: int) -> None:
        while (left_ms := at_ms - self.now_ms()) > 0:
            left_s = left_ms / self._ms_per_s if self._ms_per_s else _CLOCK_CHECK_S
            await asyncio.sleep(min(left_s, _CLOCK_CHECK_S))


class _Seat:
    """One bot at its account."""

    def __init__(
        self, bot: Bot, password: str, client: _Client, rules: Ruleset, clock: _GameClock
    ) -> None:
        self._bot = bot
        self._password = password
        self._client = client
        self._rules = rules
        self._clock = clock
        self._position = 0

    async def play(self) -> None:
        habits, clock = self._bot.habits, self._clock
        await clock.reach(habits.return_ms(clock.now_ms()))
        while True:
            busy = False
            try:
                busy = await self._take_turn()
            except (DeclinedError, httpx.TransportError) as error:
                logger.warning("bot_turn_lost", player=self._bot.id, cause=repr(error))
                if isinstance(error, DeclinedError) and error.code == "unauthenticated":
                    self._client.token = ""
            await clock.reach(habits.next_look_ms(clock.now_ms(), busy))

    async def _take_turn(self) -> bool:
        if not self._client.token:
            await self._client.log_in(self._bot.name, self._password)
        commands = self._bot.decide(await self._look())
        for command in commands:
            await self._clock.reach(self._clock.now_ms() + self._bot.habits.pause_ms())
            try:
                self._position = (await self._client.send(command)).position
            except DeclinedError as error:
                # A refusal by the rules is part of play, and is on record.
                if not error.on_record:
                    raise
        return bool(commands)

    async def _look(self) -> Sight:
        client, memory = self._client, self._bot.memory
        me = await self._me()
        villages = [await client.get(f"/villages/{v.id}", views.VillageView) for v in me.villages]
        latest = await client.get("/reports", views.ReportsView, limit=_MOST_REPORTS)
        unread = [each for each in reversed(latest.reports) if each.position > memory.read_position]
        cells = await self._survey(me) if memory.wants_survey(me.as_of_ms) else None
        return Sight(self._rules, me, villages, unread, cells)

    async def _me(self) -> views.PlayerView:
        try:
            return await self._client.get("/me", views.PlayerView, min_position=self._position)
        except DeclinedError as error:
            if error.code != "not_found":
                raise
        joined = await self._client.send(JoinWorld())
        return await self._client.get("/me", views.PlayerView, min_position=joined.position)

    async def _survey(self, me: views.PlayerView) -> list[views.CellView]:
        cells: dict[Cell, views.CellView] = {}
        for own in me.villages:
            window = await self._client.get(
                "/map", views.MapView, x=own.x, y=own.y, radius=SURVEY_RADIUS
            )
            cells |= {(cell.x, cell.y): cell for cell in window.cells if cell.kind != "empty"}
        return list(cells.values())
