"""Clients that send commands over HTTP, retry as the API tells them to, and note each answer."""

import asyncio
from collections.abc import Sequence
from http import HTTPStatus
from itertools import count
from random import Random
from typing import Any, Final

import httpx

from midgard_contracts.records import WORLD_LOG
from midgard_services.commands.admission import command_id
from midgard_services.infra.accounts import Identity
from midgard_services.lab.chaos.members import ChaosError
from midgard_services.lab.chaos.verdict import Acknowledgement, acknowledgements_in

WORLD: Final = "main"
# The timeout is short on purpose, so that clients retry commands that are still in flight.
REQUEST_TIMEOUT_S: Final = 1.5
_PAUSE_S: Final = 0.1
_FINAL: Final = (HTTPStatus.OK, HTTPStatus.CONFLICT)
_ASK_AGAIN: Final = (HTTPStatus.ACCEPTED, HTTPStatus.SERVICE_UNAVAILABLE)


class Player:
    """A client. `acknowledged` holds every final answer that it got, and `answers` counts them."""

    def __init__(
        self, gateways: Sequence[httpx.AsyncClient], token: str, identity: Identity, dice: Random
    ) -> None:
        self.acknowledged: list[Acknowledgement] = []
        self.answers = 0
        self.village = self.hold = 0
        self.village_name = ""
        self._gateways = gateways
        self._headers = {"Authorization": f"Bearer {token}"}
        self._identity = identity
        self._dice = dice
        self._keys = count()

    async def join(self) -> None:
        receipt = await self.send({"type": "join_world"})
        [village] = (await self.view("/me", receipt["position"]))["villages"]
        self.village, self.village_name = village["id"], village["name"]

    async def found_hold(self, operator: "Player") -> None:
        hall = {"village": self.village, "building": "great_hall", "level": 3}
        await operator.send({"type": "set_building", **hall})
        receipt = await self.send({"type": "found_hold", "village": self.village})
        [self.hold] = [e["hold"] for e in receipt["events"] if e["type"] == "hold_founded"]

    async def play(self, stop: asyncio.Event) -> None:
        """Send commands until `stop` is set. Every command that was sent gets its answer first."""
        while not stop.is_set():
            body, key = self._choose(), f"play-{next(self._keys)}"
            for _ in range(self._dice.choice((1, 1, 1, 2))):
                await self.send(body, key)
            await asyncio.sleep(self._dice.uniform(0, 2 * _PAUSE_S))

    async def send(self, body: object, key: str = "") -> Any:
        key = key or f"setup-{next(self._keys)}"
        headers = self._headers | {"Idempotency-Key": key}
        response = await self._ask("POST", "/commands", json=body, headers=headers)
        log = "hold" if isinstance(body, dict) and "hold" in body else WORLD_LOG
        self.acknowledged += acknowledgements_in(
            response.content, command_id(WORLD, self._identity, key), log
        )
        self.answers += 1
        return response.json()

    async def view(self, path: str, position: int) -> Any:
        query = {"min_position": position}
        return (await self._ask("GET", path, params=query, headers=self._headers)).json()

    def _choose(self) -> object:
        dice, village = self._dice, {"village": self.village}
        if self.hold:
            place = {"x": dice.randrange(40), "y": dice.randrange(40)}
            return {"type": "post_bounty", "hold": self.hold, "kind": "explore", **place}
        upgrade = {"type": "upgrade_building", "building": "farm", "index": dice.randrange(4)}
        if dice.random() < 0.3:
            return upgrade | village
        self.village_name = f"Stead {dice.getrandbits(32)}"
        rename = {"type": "rename_village", "name": self.village_name} | village
        return dice.choice((rename, rename, [upgrade | village, rename]))

    async def _ask(self, method: str, path: str, **request: Any) -> httpx.Response:
        while True:
            gateway = self._dice.choice(self._gateways)
            try:
                response = await gateway.request(method, f"/v1/worlds/{WORLD}{path}", **request)
            except httpx.TransportError:
                pass
            else:
                if response.status_code in _FINAL:
                    return response
                if response.status_code not in _ASK_AGAIN:
                    raise ChaosError(f"{path} answered {response.status_code}: {response.text}")
            await asyncio.sleep(_PAUSE_S)
