"""One token's view of a world's HTTP API."""

import asyncio
import secrets
from collections.abc import Mapping
from http import HTTPStatus
from typing import Final, TypeVar

import httpx
import msgspec

from midgard_contracts.commands.base import Command
from midgard_contracts.errors import Problem
from midgard_contracts.views import Receipt

T = TypeVar("T")

_ATTEMPTS: Final = 4
_RETRY_S: Final = 1.0
_TIMEOUT_S: Final = 30.0
_ASK_AGAIN: Final = (
    HTTPStatus.ACCEPTED,
    HTTPStatus.TOO_MANY_REQUESTS,
    HTTPStatus.SERVICE_UNAVAILABLE,
)


class DeclinedError(Exception):
    """The server answered with a problem."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(f"{problem.code}: {problem.detail}")
        self.code = problem.code
        self.on_record = problem.position is not None


def open_http(address: str) -> httpx.AsyncClient:
    # The address is the server's own, so the environment's proxies must not come between.
    return httpx.AsyncClient(base_url=address, timeout=_TIMEOUT_S, trust_env=False)


class Client:
    def __init__(self, http: httpx.AsyncClient, world: str, token: str = "") -> None:
        self._http = http
        self._world_path = f"/v1/worlds/{world}"
        self._token = token

    async def get(self, path: str, view: type[T], **query: int) -> T:
        return await self._ask("GET", path, view, query=query)

    async def send(self, command: Command) -> Receipt:
        return await self._ask("POST", "/commands", Receipt, body=command)

    async def _ask(
        self,
        method: str,
        path: str,
        answer: type[T],
        body: object = None,
        query: Mapping[str, int] | None = None,
    ) -> T:
        headers = {"Authorization": f"Bearer {self._token}"} if self._token else {}
        content = None
        if body is not None:
            content = msgspec.json.encode(body)
            headers |= {"Content-Type": "application/json", "Idempotency-Key": secrets.token_hex()}
        for _ in range(_ATTEMPTS):
            response = await self._http.request(
                method, self._world_path + path, params=query, content=content, headers=headers
            )
            if response.status_code not in _ASK_AGAIN:
                break
            await asyncio.sleep(float(response.headers.get("Retry-After", _RETRY_S)))
        if response.is_success and response.status_code not in _ASK_AGAIN:
            return msgspec.json.decode(response.content, type=answer)
        raise DeclinedError(msgspec.json.decode(response.content, type=Problem))
