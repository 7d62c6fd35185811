import json

import pytest
from websockets.exceptions import InvalidStatus

from midgard_contracts.events.players import PlayerRetired
from tests.support.lone_gateway import ending, next_frame, records_until, staged

WATCHER, NEIGHBOUR = 1, 2
SQUARE = "x=5&y=-5&radius=2"


@pytest.fixture
async def stage(nats_url):
    async with staged(nats_url) as stage:
        stage.log.join(WATCHER, -9, 9)
        stage.log.join(NEIGHBOUR, 1, -5)
        await stage.store()
        yield stage


def types_by_position(frames):
    return {frame["position"]: [event["type"] for event in frame["events"]] for frame in frames}


async def test_a_stream_gets_only_what_it_chose_and_its_own_both_live_and_on_resuming(stage):
    token, log = await stage.token(WATCHER), stage.log
    choices = ["", "public=", f"public=village_founded,march_started&{SQUARE}", SQUARE]
    async with stage.gateway() as gateway:
        start, streams = log.world.position, [await gateway.stream(token, query=c) for c in choices]
        corner, beyond = log.join(3, 7, -3), log.join(4, 8, -3)
        crossing = log.march(1, NEIGHBOUR, "found_village", (9, -5), 9_000_000)
        away = log.march(2, NEIGHBOUR, "found_village", (1, 5), 9_000_000)
        log.march(3, NEIGHBOUR, "raid", (7, -3), 9_000_000)
        own = log.march(4, WATCHER, "found_village", (-9, 8), 9_000_000)
        named = log.add(PlayerRetired(WATCHER))
        await stage.store()
        live = [await records_until(stream, named) for stream in streams]
        streams = [await gateway.stream(token, start, query=choice) for choice in choices]
        again = [await records_until(stream, named) for stream in streams]

    everything, nothing, chosen, nearby = map(types_by_position, live)
    mine = {own: ["march_started", "units_moved"], named: ["player_retired"]}
    joined, started = ["player_joined", "village_founded"], ["march_started"]
    assert everything == {corner: joined, beyond: joined, crossing: started, away: started} | mine
    assert nothing == mine
    assert chosen == {corner: ["village_founded"], crossing: started} | mine
    assert nearby == {corner: joined, beyond: ["player_joined"], crossing: started} | mine
    assert again == live


async def test_a_message_replaces_the_choice_from_the_position_that_its_answer_names(stage):
    async with stage.gateway() as gateway:
        stream = await gateway.stream(await stage.token(WATCHER), query="public=")
        await next_frame(stream)
        for chatter in ("ping", b"\0", '{"type": "ping"}', "[" * 4_000):
            await stream.send(chatter)
        choice = {"public": ["village_founded"], "x": 5, "y": -5, "radius": 0}
        await stream.send(json.dumps({"type": "subscribe", **choice}))
        answer = await next_frame(stream)
        stage.log.join(3, 5, -4)
        there = stage.log.join(4, 5, -5)
        await stage.store()

        assert answer == {"type": "subscribed", "cursor": "1-3", "epoch": 1, "position": 3}
        assert types_by_position(await records_until(stream, there)) == {there: ["village_founded"]}


async def test_a_choice_that_cannot_be_is_refused_with_its_cause(stage):
    token = await stage.token(WATCHER)
    causes = {
        "public=vilage_founded": "Did you mean `village_founded`?",
        "public=battle_fought": "is not a public event's type",
        "x=3&y=4": "need a `radius`",
        "radius=-1": "`radius` must be a whole number",
    }
    async with stage.gateway() as gateway:
        for query, cause in causes.items():
            with pytest.raises(InvalidStatus) as refused:
                await gateway.stream(token, query=query)
            assert cause in json.loads(refused.value.response.body)["detail"]
        stream = await gateway.stream(token)
        await stream.send('{"type": "subscribe", "radios": 3}')
        assert await ending(stream) == (4400, "invalid_request")
