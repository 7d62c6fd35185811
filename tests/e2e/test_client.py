"""The Python client and the example bot, against a real server."""

import asyncio
import json
import subprocess
import sys
from contextlib import aclosing
from itertools import count
from pathlib import Path

import httpx
import pytest
from msgspec.structs import astuple

from midgard_contracts.client import Client, DeclinedError, RefusedError, ResyncError
from midgard_contracts.commands.villages import RenameVillage, TrainUnits
from midgard_contracts.events import MarchStarted
from midgard_contracts.events.villages import BuildQueued, VillageFounded, VillageRenamed
from midgard_contracts.holds.answers import HoldReceipt
from midgard_contracts.quotes import BuildingQuote
from midgard_contracts.values import HOUR_MS
from midgard_contracts.views import PagedQuery, Receipt, Subscribe
from midgard_generators.client_methods import method_name, view_routes
from tests.support.easy_hold import EASY
from tests.support.game_kit import GROWN, bare
from tests.support.served import OPERATOR_TOKEN, PASSWORD, Served, User

BOT = Path(__file__).parents[2] / "docs" / "examples" / "bot.py"

_names = (f"Sigrid {number}" for number in count())


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("client")
    (folder / "rules.json").write_text(json.dumps({"extends": "midgard", **bare(), "holds": EASY}))
    with Served(folder / "data", "--ruleset", folder / "rules.json") as served:
        yield served


@pytest.fixture
async def http():
    async with httpx.AsyncClient(timeout=60, trust_env=False) as shared:
        yield shared


@pytest.fixture
def operator(server, http):
    return Client(server.address, OPERATOR_TOKEN, http=http)


@pytest.fixture
async def game(server, http):
    """A new player, with their `token` and `home`."""
    client = Client(server.address, http=http)
    client.token = (await client.sign_up(next(_names), PASSWORD)).token
    await client.join_world()
    client.home = (await client.me()).villages[0].id
    return client


async def test_a_command_costs_its_quote_and_shows_at_once(game):
    quoted = await game.quote(BuildingQuote("farm", 1))
    receipt = await game.upgrade_building(village=game.home, building="farm")

    assert next(e for e in receipt.events if isinstance(e, BuildQueued)).paid == quoted.cost
    assert [job.building for job in (await game.village(game.home)).build_queue] == ["farm"]
    assert len((await game.map(radius=1)).cells) == 9
    assert (await game.leaderboard("population", limit=1)).rows[0].rank == 1
    assert [world.name for world in await game.worlds()] == ["main"]


async def test_errors_are_typed_and_a_list_has_an_outcome_for_each(game):
    with pytest.raises(RefusedError, match="already_joined: You are in this world"):
        await game.join_world()
    with pytest.raises(DeclinedError, match="Did you mean `farm`") as declined:
        await game.upgrade_building(village=game.home, building="farn")
    commands = [RenameVillage(game.home, "Birka"), TrainUnits(game.home, "bondi", 1)]
    done, refused = await game.send_all(commands, key="mine")

    assert (type(declined.value), declined.value.code) == (DeclinedError, "invalid_command")
    assert (type(done), refused.code) == (Receipt, "requirements_not_met")
    assert await game.send_all(commands, key="mine") == [done, refused]


async def test_a_command_whose_answer_is_lost_takes_effect_once(server, game):
    answers = []

    async def lose_the_first(response):
        answers.append(response.status_code)
        if len(answers) == 1:
            raise httpx.ReadTimeout("lost")

    hooks = {"response": [lose_the_first]}
    async with httpx.AsyncClient(event_hooks=hooks, timeout=60, trust_env=False) as lossy:
        other = Client(server.address, game.token, http=lossy)
        game.catch_up_with(await other.upgrade_building(village=game.home, building="farm"))

    assert answers == [200, 200]
    assert len((await game.village(game.home)).build_queue) == 1


async def test_the_stream_resumes_with_no_gap_or_repeat(server, game, http):
    """The stream goes through a relay, which cuts it after each frame that has been read."""
    writers = []

    async def pour(reader, writer):
        while data := await reader.read(65_536):
            writer.write(data)

    async def relay(reader, writer):
        far_reader, far_writer = await asyncio.open_connection(
            "127.0.0.1", server.http.base_url.port
        )
        writers.extend([writer, far_writer])
        pouring = pour(reader, far_writer), pour(far_reader, writer)
        await asyncio.gather(*pouring, return_exceptions=True)

    async with await asyncio.start_server(relay, "127.0.0.1", 0) as relayed:
        address = f"http://127.0.0.1:{relayed.sockets[0].getsockname()[1]}"
        sent, heard = [], []
        async with aclosing(Client(address, game.token, http=http).stream(game.position)) as stream:
            for cut in range(3):
                for name in ("Birka", "Hedeby"):
                    receipt = await game.rename_village(village=game.home, name=f"{name} {cut}")
                    sent.append(receipt.position)
                while sent[-1] not in heard:
                    heard.append((await anext(stream)).position)
                assert writers, "each round needs a new connection"
                while writers:
                    writers.pop().transport.abort()

    assert heard == sent


async def test_a_stream_that_cannot_go_on_says_why(game):
    with pytest.raises(ResyncError, match="history_changed"):
        await anext(game.stream(after=10**12))
    async with aclosing(game.stream()) as stream:
        await game.rename_village(village=game.home, name="Birka")
        await anext(stream)
        await game.log_out()
        with pytest.raises(DeclinedError, match="unauthenticated"):
            await anext(stream)


async def test_holds_and_alliances(game, operator):
    for building in ("great_hall", "warehouse", "granary"):
        await operator.set_building(village=game.home, building=building, level=10)
    hold = (await game.found_hold(village=game.home)).events[-1].hold
    async with aclosing(game.watch_hold(hold)) as watched:
        await anext(watched)
        stepped = await operator.step_hold(hold=hold, ticks=3)
        while (picture := (await anext(watched))[0]).tick < 3:
            pass
    await game.found_alliance(name="Ravens", tag="RVN")
    alliance = (await game.me()).alliance_id
    said = await game.say(alliance, "Skål")
    [notice] = (await game.post_notice(alliance, "Muster")).notices

    assert (type(stepped), picture) == (HoldReceipt, (await game.hold(hold)).picture)
    assert (await game.chat(alliance)).messages == [said]
    assert (await game.take_down_notice(alliance, notice.id)).notices == []
    assert (await operator.sql("SELECT 6 * 7")).rows == [[42]]


def test_the_manuals_first_program_runs(server):
    manual = (BOT.parents[1] / "client.md").read_text("utf-8")
    program = manual.split("```")[1].removeprefix("python")
    command = [sys.executable, "-c", program.replace("http://127.0.0.1:8000", server.address)]

    assert "building='farm'" in subprocess.check_output(command, text=True, env={})


def test_the_example_bot_builds_on_when_a_job_is_done(server):
    command = [sys.executable, BOT, server.address, "Bot", PASSWORD]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={}) as bot:
        try:
            first = bot.stdout.readline()
            server.operator.send("advance_clock", ms=HOUR_MS)
            second = bot.stdout.readline()
        finally:
            bot.kill()

    assert first == "Raising clay_pit 0 to level 1\n"
    assert second == "Raising clay_pit 1 to level 1\n"


async def test_an_attack_between_a_view_and_a_command_is_delivered(server, http, game, operator):
    raider = Client(server.address, http=http)
    account = await raider.sign_up(next(_names), PASSWORD)
    await raider.join_world()
    me, (first, second, *_) = await game.me(), server.empty_cells(20, 20)
    await operator.grant_village(player=me.id, x=first[0], y=first[1])
    raider.catch_up_with(await operator.grant_village(player=account.id, x=second[0], y=second[1]))
    for kind, levels in GROWN.items():  # A small player is protected.
        for index, level in enumerate(levels):
            await operator.set_building(village=game.home, building=kind, index=index, level=level)
    camp = (await raider.me()).villages[-1].id
    game.catch_up_with(await operator.grant_units(village=camp, units={"bondi": 1}))

    await game.villages()
    raid = await raider.raid(village=camp, x=first[0], y=first[1], units={"bondi": 1})
    await game.rename_village(village=game.home, name="Birka")
    await game.map()
    async with aclosing(game.entries()) as entries:
        entry = await anext(entries)
    assert (entry.position, type(entry.event)) == (raid.position, MarchStarted)


async def test_a_stream_can_leave_out_public_events(server, http, game):
    other = Client(server.address, http=http)
    await other.sign_up(next(_names), PASSWORD)
    joined = await other.join_world()
    [theirs] = (await other.me()).villages
    await game.rename_village(village=game.home, name="Birka")

    kinds = VillageFounded, VillageRenamed
    for only, first in [
        (None, VillageFounded),
        (Subscribe(["round_won", "village_founded"], theirs.x, theirs.y, 1), VillageFounded),
        (Subscribe(x=theirs.x + 2, y=theirs.y, radius=1), VillageRenamed),
        (Subscribe(public=[]), VillageRenamed),
    ]:
        async with aclosing(game.events(joined.position - 1, only=only)) as events:
            assert await anext(type(each) async for each in events if type(each) in kinds) is first
    with pytest.raises(DeclinedError, match="village_renamed"):
        await anext(game.events(only=Subscribe(["village_renamd"])))


async def test_every_paged_list_has_an_iterator_that_reads_all_its_pages(game, operator):
    for _ in range(2):
        game.catch_up_with(await operator.set_building(village=game.home, building="farm", level=1))
    for name, arguments in {"staff_actions": (), "leaderboard": ("population",)}.items():
        view = await getattr(game, name)(*arguments)
        rows = [row async for row in getattr(game, f"iter_{name}")(*arguments, limit=1)]
        assert rows == next(each for each in astuple(view) if isinstance(each, list)) != []
    for route in view_routes():
        if issubclass(route.query, PagedQuery):
            assert "next" in route.response.__struct_fields__
            assert hasattr(Client, f"iter_{method_name(route)}")


async def test_the_routes_for_typed_clients_agree_with_the_general_ones(server, game):
    named, rows = await game.named_atlas(), await game.atlas()
    for part in ("alliances", "players", "villages", "npc_villages", "oases"):
        assert [astuple(each) for each in getattr(named, part)] == getattr(rows, part)
    assert named.villages

    user, join = User(server, game.token), {"type": "join_world"}
    assert user.post(join, path="/commands/one").json()["code"] == "already_joined"
    assert user.post([join], path="/commands/list").json()[0]["code"] == "already_joined"
    assert "commands/list" in user.post([join], path="/commands/one").json()["detail"]
    assert "commands/one" in user.post(join, path="/commands/list").json()["detail"]
    cost = {"type": "building_cost", "building": "farm", "level": 1}
    answer = user.post(cost, path="/quotes").json()
    assert user.post(cost, path="/quotes/building_cost").json() == answer
    assert user.post(cost, path="/quotes/travel").json()["code"] == "invalid_command"
