"""Players and an operator, who send each command until it has a final answer, and then again."""

import asyncio
from itertools import count

import msgspec

from midgard_contracts.commands import SERVICE_OF
from midgard_contracts.records import WORLD_LOG
from midgard_contracts.wire import Reply, Request, commands_subject
from midgard_services.commands.admission import command_id
from midgard_services.infra.bus import BusError
from midgard_services.lab.chaos.verdict import acknowledgements_in
from tests.simulation.services import WORLD, identity_of
from tests.support.easy_hold import assault, barracks

COMMANDS_EACH = 6


class Client:
    def __init__(self, site, bus, token):
        self._site, self._bus, self._token = site, bus, token
        self._dice = site.broker.dice
        self._keys = count()

    async def send(self, body):
        key = f"key-{next(self._keys)}"
        first = await self._until_answered(body, key)
        if self._dice.random() < 0.3:
            assert await self._until_answered(body, key) == first, "a retry got another answer"
        return msgspec.json.decode(first)

    async def _until_answered(self, body, key):
        head = body[0] if isinstance(body, list) else body
        subject = commands_subject(WORLD, SERVICE_OF[head["type"]])
        request = Request(self._token, msgspec.Raw(msgspec.json.encode(body)), key)
        while True:
            try:
                patience_s = self._dice.choice((0.5, 2, 10))
                data = await self._bus.request(subject, msgspec.json.encode(request), patience_s)
            except BusError:
                await asyncio.sleep(self._dice.uniform(0.1, 1))
                continue
            reply = msgspec.json.decode(data, type=Reply)
            if reply.status in (200, 409):
                command = command_id(WORLD, identity_of(self._token), key)
                log = "hold" if "hold" in head else WORLD_LOG
                self._site.model.note(acknowledgements_in(bytes(reply.body), command, log))
                return bytes(reply.body)
            assert reply.status in (202, 503), bytes(reply.body)
            await asyncio.sleep(self._dice.uniform(0.1, 1))

    async def rest(self):
        await asyncio.sleep(self._dice.choice((0, 0.01, 1, 3)) * self._dice.random())


async def play(site, player, operator):
    dice = site.broker.dice
    village = _event(await player.send({"type": "join_world"}), "village_founded")
    site.villages.append(village)
    own = {"village": village["village"]}
    await operator.send({"type": "grant_units", "units": {"bondi": 10}} | own)
    for number in range(COMMANDS_EACH):
        await player.rest()
        target = dice.choice(site.villages)
        rename = {"type": "rename_village", "name": f"Stead {number}"} | own
        build = {"type": "upgrade_building", "building": "farm", "index": dice.randrange(6)} | own
        march = {"x": target["x"], "y": target["y"], "units": {"bondi": 3}} | own
        choices = [rename, build, [build, rename, build]]
        choices += [{"type": mission} | march for mission in ("raid", "reinforce")]
        await player.send(dice.choice(choices))


async def operate(site, operator):
    for _ in range(COMMANDS_EACH // 2):
        await operator.rest()
        if site.clock == "manual":
            await operator.send({"type": "advance_clock", "ms": 1_200_000})
        else:
            speed = site.broker.dice.choice((100_000, 600_000))
            await operator.send({"type": "set_speed", "speed_thousandths": speed})


async def keep_hold(site, player, operator):
    village = _event(await player.send({"type": "join_world"}), "village_founded")["village"]
    hall = {"type": "set_building", "village": village, "building": "great_hall", "level": 3}
    await operator.send(hall)
    founded = await player.send({"type": "found_hold", "village": village})
    hold = _event(founded, "hold_founded")["hold"]
    # Only a stepped hold is played far enough to be won.
    for move, ticks in ((barracks(hold), 50), (assault(hold, 1), 120), (assault(hold, 2), 120)):
        await player.rest()
        await player.send(move)
        if site.clock == "manual":
            await operator.send({"type": "step_hold", "hold": hold, "ticks": ticks})


def _event(receipt, type_):
    [event] = [each for each in receipt.get("events", ()) if each["type"] == type_]
    return event
