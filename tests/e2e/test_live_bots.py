"""A bot that plays through the API sees what it needs of `saga`."""

import json

from midgard_contracts.client import Client
from midgard_contracts.commands.movements import Reinforce
from midgard_services.infra.loopback import open_http
from midgard_services.lab.bots.live import _GameClock, _Seat
from midgard_services.lab.bots.mind import Bot
from midgard_services.lab.bots.temperaments import RAIDER
from tests.support.game_kit import bare
from tests.support.served import Served

GUARD = {"huskarl": 1, "skjaldmaer": 1, "valkyria": 1}


async def test_a_live_bot_sees_its_farm_list_and_reinforces_yggdrasil(tmp_path):
    rules = {"extends": "saga", "yggdrasil": {"opens_on_day": 0, "units": GUARD}, **bare("saga")}
    (tmp_path / "rules.json").write_text(json.dumps(rules))
    with Served(tmp_path / "data", "--ruleset", tmp_path / "rules.json") as server:
        ulf = server.player("Ulf")
        village = server.grant_village(ulf, 0, 1)
        server.operator.send("set_building", village=village, building="farm", index=0, level=10)
        server.operator.send("grant_units", village=village, units={"ulfhednar": 100})
        ulf.send("attack", village=village, x=0, y=0, units={"ulfhednar": 50})
        targets = [{"x": 5, "y": 5, "units": {"bondi": 1}}]
        ulf.send("save_farm_list", village=village, name="Near", targets=targets)
        server.operator.send("advance_clock", ms=600_000)
        assert ulf.view("")["yggdrasil"]["player_id"] == ulf.id

        bot = Bot(ulf.id, "Ulf", RAIDER, "seed")
        async with open_http() as http:
            client = Client(server.address, ulf.token, world="main", http=http)
            clock = _GameClock(await client.world())
            sight = await _Seat(bot, client, (await client.ruleset()).ruleset, clock)._look()

    assert [each.name for each in sight.farm_lists] == ["Near"]
    assert Reinforce(village, 0, 0, {"ulfhednar": 50}) in bot.decide(sight)
