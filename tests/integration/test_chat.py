"""Chat and notices on a real broker."""

import asyncio
import json
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest
from msgspec.structs import replace
from nats.js.errors import ServiceUnavailableError

from midgard_contracts.chain import EMPTY, seal
from midgard_contracts.chat import Message
from midgard_contracts.errors import ProblemError
from midgard_contracts.events.alliances import MemberLeft
from midgard_contracts.records import Record
from midgard_contracts.ruleset.files import load_ruleset
from midgard_contracts.visibility import Viewer
from midgard_services.gateway.stream.hub import Hub
from midgard_services.infra.bus import connect
from midgard_services.infra.chat import Audience, Rooms, Said, open_board
from midgard_services.infra.wall_clock import system_wall_us

AUDIENCE = Audience(alliance=7, position=1, members=[1, 2])


def message(text):
    return Message(0, 1, "Astrid", str(text), "2026-01-01T00:00:00Z")


@pytest.fixture
async def bus(nats_url):
    async with connect(nats_url, "test") as bus:
        yield bus


async def test_each_room_keeps_its_last_500_messages_for_7_days(bus):
    rooms = Rooms(bus, "main")
    await rooms.open(load_ruleset("midgard").alliances)
    await rooms.say("quiet", AUDIENCE, message("alone"), "")
    for number in range(501):
        await rooms.say("loud", AUDIENCE, message(number), "")
    assert [each.text for each in await rooms.history("loud")] == list(map(str, range(1, 501)))
    assert [each.text for each in await rooms.history("quiet")] == ["alone"]
    stream = await bus.streams.jetstream.stream_info("MIDGARD_CHAT_main")
    assert stream.config.max_age == 7 * 24 * 3_600


async def test_the_broker_deletes_a_message_that_has_had_its_time(bus):
    rooms = Rooms(bus, "main")
    await rooms.open_with(kept=500, life_s=0.5)
    said = await rooms.say("room", AUDIENCE, message("fleeting"), "")
    async with asyncio.timeout(30):
        while await bus.streams.get("MIDGARD_CHAT_main", said.id):
            pass
    assert await rooms.history("room") == []


@pytest.mark.usefixtures("either_server")
async def test_a_new_rulesets_limits_reach_the_stream(bus):
    rooms, rules = Rooms(bus, "main"), load_ruleset("midgard").alliances
    await rooms.open_with(kept=2, life_s=60)
    await rooms.open(rules)
    for number in range(4):
        await rooms.say("room", AUDIENCE, message(number), "")
    assert len(await rooms.history("room")) == 4
    await rooms.open(replace(rules, messages_kept=3, message_days=1))
    stream = await bus.streams.jetstream.stream_info("MIDGARD_CHAT_main")
    assert (stream.state.messages, stream.config.max_age) == (3, 24 * 3_600)


async def test_history_keeps_to_limits_that_this_user_may_not_store(bus, monkeypatch):
    rooms = Rooms(bus, "main")
    await rooms.open_with(kept=500, life_s=3_600)
    for number in range(4):
        await rooms.say("room", AUDIENCE, message(number), "")
    refuse = AsyncMock(side_effect=ServiceUnavailableError)
    monkeypatch.setattr(bus.streams.jetstream, "update_stream", refuse)
    await rooms.open_with(kept=2, life_s=600)
    assert [each.text for each in await rooms.history("room")] == ["2", "3"]
    bus.wall_us = lambda: system_wall_us() + 601 * 10**6
    rooms = Rooms(bus, "main")
    await rooms.open_with(kept=2, life_s=600)
    assert await rooms.history("room") == []


async def test_of_notices_posted_at_once_only_three_stand(bus):
    board = await open_board(bus)
    posts = (board.pin("room", message(number), most=3) for number in range(8))
    outcomes = await asyncio.gather(*posts, return_exceptions=True)
    assert sum(isinstance(outcome, ProblemError) for outcome in outcomes) == 5
    assert len({notice.id for notice in await board.notices("room")}) == 3


class Listener:
    first = 1

    def __init__(self, player):
        self.identity, self.frames = SimpleNamespace(viewer=Viewer(player)), []

    def offer(self, position, frame):
        self.frames.append(json.loads(frame[frame.index(b'{"') :])["type"])


async def test_a_message_that_an_expulsion_overtakes_does_not_reach_the_expelled():
    async def once(item):
        yield item

    left = MemberLeft(7, 2, "expelled", 0, 0, recipients=(1, 2))
    record = Record(log="world", position=2, epoch=1, at_ms=0, wall_us=0, salt="", events=(left,))
    log = SimpleNamespace(follow=lambda _: once([seal(record, EMPTY.hash)[1]]))
    hub, member, expelled = Hub(log, epoch=1, position=1), Listener(1), Listener(2)
    hub.add(member), hub.add(expelled)
    await hub.follow()
    await hub.relay(once(Said(AUDIENCE, message("late"))))
    assert (member.frames, expelled.frames) == (["record", "chat"], ["record"])
