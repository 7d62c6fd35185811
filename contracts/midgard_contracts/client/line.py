"""HTTP requests, asked again for as long as that is safe and patience lasts."""

import asyncio
import math
import random
import time
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any, Final

import httpx
import msgspec

from midgard_contracts.client.errors import ClientError, NoAnswerError, error_of
from midgard_contracts.client.reading import read
from midgard_contracts.errors import Problem

# Longer than the server takes to give up by itself.
TIMEOUT_S: Final = 30.0
PATIENCE_S: Final = 60.0
ASK_AGAIN: Final = (
    HTTPStatus.ACCEPTED,
    HTTPStatus.TOO_MANY_REQUESTS,
    HTTPStatus.BAD_GATEWAY,
    HTTPStatus.SERVICE_UNAVAILABLE,
    HTTPStatus.GATEWAY_TIMEOUT,
)

_FIRST_PAUSE_S: Final = 0.1
_LONGEST_PAUSE_S: Final = 5.0
_NEVER_SENT: Final = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
_LOST: Final = (httpx.TimeoutException, httpx.NetworkError, httpx.RemoteProtocolError)


class Patience:
    """Pauses that double up to a deadline. Chance keeps many clients from returning at once."""

    def __init__(self, seconds: float, key: str | None = None) -> None:
        self._deadline = time.monotonic() + seconds
        self._pause_s = _FIRST_PAUSE_S
        self._key = key

    async def pause(self, cause: str, at_least_s: float = 0) -> None:
        pause_s = at_least_s + self._pause_s * random.uniform(0.5, 1)
        if time.monotonic() + pause_s > self._deadline:
            raise NoAnswerError(f"Gave up after {cause}", self._key)
        self._pause_s = min(2 * self._pause_s, _LONGEST_PAUSE_S)
        await asyncio.sleep(pause_s)


class Line:
    def __init__(self, http: httpx.AsyncClient, address: str, token: str, patience_s: float | None):
        if not address.startswith(("http://", "https://")):
            raise ValueError(f"The address must begin with http:// or https://, not {address!r}.")
        self.http = http
        self.address = address.rstrip("/")
        self.token = token
        self.patience_s = PATIENCE_S if patience_s is None else patience_s
        self.stream_patience_s = math.inf if patience_s is None else patience_s

    async def ask(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        query: Mapping[str, Any] | None = None,
        key: str | None = None,
        repeatable: bool = True,
        patience_s: float | None = None,
    ) -> bytes:
        """A request that is not `repeatable` is only sent again if it surely had no effect."""
        request = self.http.build_request(
            method,
            self.address + path,
            params=query,
            content=None if body is None else msgspec.json.encode(body),
            headers=self._headers(body, key),
        )
        patience = Patience(self.patience_s if patience_s is None else patience_s, key)
        while True:
            try:
                response = await self.http.send(request)
            except _LOST as error:
                cause, wait_s, harmless = f"{error!r}.", 0, isinstance(error, _NEVER_SENT)
            else:
                if response.status_code in (HTTPStatus.OK, HTTPStatus.NO_CONTENT):
                    return response.content
                why = problem_in(response.status_code, response.content)
                if why.status not in ASK_AGAIN:
                    raise error_of(why)
                cause, wait_s = f"{why.code}: {why.detail}", why.retry_after_s or 0
                harmless = why.status == HTTPStatus.TOO_MANY_REQUESTS
            if not (repeatable or harmless):
                raise NoAnswerError(f"It is not safe to ask again after {cause}")
            await patience.pause(cause, wait_s)

    def _headers(self, body: object, key: str | None) -> dict[str, str]:
        headers = {"Authorization": f"Bearer {self.token.strip()}"} if self.token else {}
        if body is not None:
            headers["Content-Type"] = "application/json"
        if key is not None:
            headers["Idempotency-Key"] = key
        return headers


def problem_in(status: int, body: bytes) -> Problem:
    """A proxy before the server answers in its own words."""
    try:
        problem: Problem = read(body, Problem)
    except ClientError:
        code = "unavailable" if status in ASK_AGAIN else "failed"
        return Problem(status, code, "", f"HTTP {status} came from something other than Midgard.")
    return problem
