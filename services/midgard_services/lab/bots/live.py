"""Bots play a running world through its HTTP API, as any client does."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Final

import structlog
from msgspec.structs import replace

from midgard_contracts import views
from midgard_contracts.client import Client, ClientError, DeclinedError, RefusedError
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.values import DAY_MS
from midgard_services.infra.loopback import open_http
from midgard_services.lab.bots.mind import Bot
from midgard_services.lab.bots.sight import MOST_REPORTS, SURVEY_RADIUS, Fellowship, Sight

# The bots sleep by their own reckoning of game time, and check it this often.
_CLOCK_CHECK_S: Final = 10.0

logger = structlog.get_logger()


async def play_live(address: str, world: str, tokens: Mapping[Bot, str]) -> None:
    """Play each bot with its token, until cancelled."""
    async with open_http() as http:
        public = Client(address, world=world, http=http)
        rules = (await public.ruleset()).ruleset
        clock = _GameClock(await public.world())
        async with asyncio.TaskGroup() as group:
            group.create_task(clock.follow(public))
            for bot, token in tokens.items():
                client = Client(address, token, world=world, http=http)
                group.create_task(_Seat(bot, client, rules, clock).play())


class _GameClock:
    def __init__(self, world: views.WorldView) -> None:
        self._set(world)

    def _set(self, world: views.WorldView) -> None:
        runs = world.clock == "wall" and not world.paused and not world.winner
        self._ms_per_s = 1_000 * world.speed if runs else 0
        self._read_ms, self._read_s = world.now_ms, time.monotonic()

    async def follow(self, public: Client) -> None:
        while True:
            await asyncio.sleep(_CLOCK_CHECK_S)
            try:
                self._set(await public.world())
            except ClientError as error:
                logger.warning("bots_clock_unread", cause=repr(error))

    def now_ms(self) -> int:
        return self._read_ms + int((time.monotonic() - self._read_s) * self._ms_per_s)

    async def reach(self, at_ms: int) -> None:
        while (left_ms := at_ms - self.now_ms()) > 0:
            left_s = left_ms / self._ms_per_s if self._ms_per_s else _CLOCK_CHECK_S
            await asyncio.sleep(min(left_s, _CLOCK_CHECK_S))


class _Seat:
    """One bot at its account."""

    def __init__(self, bot: Bot, client: Client, rules: Ruleset, clock: _GameClock) -> None:
        self._bot = bot
        self._client = client
        self._rules = rules
        self._clock = clock

    async def play(self) -> None:
        habits, clock = self._bot.habits, self._clock
        await clock.reach(habits.return_ms(clock.now_ms()))
        while True:
            busy = False
            try:
                busy = await self._take_turn()
            except ClientError as error:
                logger.warning("bot_turn_lost", player=self._bot.id, cause=repr(error))
            await clock.reach(habits.next_look_ms(clock.now_ms(), busy))

    async def _take_turn(self) -> bool:
        commands = self._bot.decide(await self._look())
        for command in commands:
            await self._clock.reach(self._clock.now_ms() + self._bot.habits.pause_ms())
            with suppress(RefusedError):  # it is part of play, and is on record
                await self._client.send(command)
        return bool(commands)

    async def _look(self) -> Sight:
        client, memory = self._client, self._bot.memory
        me = await self._me()
        villages = [await client.village(v.id) for v in me.villages]
        latest = await client.reports(limit=MOST_REPORTS)
        unread = [each for each in reversed(latest.reports) if each.position > memory.read_position]
        marches = (await client.marches()).marches
        parties = [each for each in marches if each.mission == "found_village"]
        sight = Sight(self._rules, me, villages, unread, parties=parties)
        if self._bot.temperament.farms:
            sight = replace(sight, farm_lists=(await client.farm_lists()).lists)
        if me.as_of_ms >= self._rules.yggdrasil.opens_on_day * DAY_MS:
            sight = replace(sight, holder=(await client.world()).yggdrasil)
        if self._rules.alliances:
            membership = await client.membership()
            own = await self._fellowship(membership.alliance.id) if membership.alliance else None
            sight = replace(sight, membership=membership, fellowship=own)
        return await self._survey(sight) if villages and memory.wants_survey(me.as_of_ms) else sight

    async def _me(self) -> views.PlayerView:
        try:
            return await self._client.me()
        except DeclinedError as error:
            if error.code != "not_found":
                raise
        await self._client.join_world()
        return await self._client.me()

    async def _fellowship(self, alliance_id: int) -> Fellowship:
        client = self._client
        return Fellowship(
            await client.alliance(alliance_id),
            (await client.alliance_members(alliance_id)).members,
            await client.alliance_pending(alliance_id),
            (await client.alliance_plans(alliance_id)).plans,
        )

    async def _survey(self, sight: Sight) -> Sight:
        client, seat = self._client, sight.villages[0]
        window = await client.map(x=seat.x, y=seat.y, radius=SURVEY_RADIUS)
        seeks_land = self._bot.memory.seeks_land
        return replace(
            sight,
            cells=[c for c in window.cells if c.kind != "empty" or (c.reserved and seeks_land)],
            offers=(await client.offers()).offers,
            alliances=(await client.alliances()).alliances,
        )
