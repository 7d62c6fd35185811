"""What a handler is given, and what it gives back."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any, Final

import msgspec
from msgspec import Struct
from starlette.types import Scope

from midgard_contracts.errors import Problem, ProblemError
from midgard_contracts.visibility import PUBLIC, Viewer
from midgard_services.infra.accounts import Identity

JSON: Final = b"application/json"
PROBLEM_JSON: Final = b"application/problem+json"
TEXT: Final = b"text/plain; charset=utf-8"

Header = tuple[bytes, bytes]


class Call(Struct, gc=False):
    """A request that has passed its route's checks. `query` has the route's query type."""

    scope: Scope
    token: str = ""
    identity: Identity | None = None
    world: str = ""
    query: Any = None
    body: bytes = b""

    @property
    def caller(self) -> Identity:
        if self.identity is None:
            raise no_token()
        return self.identity

    @property
    def viewer(self) -> Viewer:
        return self.identity.viewer if self.identity else PUBLIC


class Answer(Struct, gc=False):
    """A body too large to hold comes as `pieces`, which add up to `size`.

    `work_s` is the time that another service spent on it.
    """

    status: int
    body: bytes = b""
    media_type: bytes = JSON
    headers: tuple[Header, ...] = ()
    pieces: AsyncIterator[bytes] | None = None
    size: int = 0
    work_s: float = 0.0

    def with_header(self, name: bytes, value: str) -> "Answer":
        headers = (*self.headers, (name, value.encode()))
        return msgspec.structs.replace(self, headers=headers)

    def head(self) -> list[Header]:
        if self.status in (HTTPStatus.NO_CONTENT, HTTPStatus.NOT_MODIFIED):
            return list(self.headers)
        return [
            (b"content-type", self.media_type),
            (b"content-length", b"%d" % (self.size or len(self.body))),
            (b"x-content-type-options", b"nosniff"),
            *self.headers,
        ]


DONE: Final = Answer(HTTPStatus.NO_CONTENT)


def answer_with(value: object) -> Answer:
    return Answer(HTTPStatus.OK, msgspec.json.encode(value))


def answer_with_secret(value: object) -> Answer:
    return answer_with(value).with_header(b"cache-control", "no-store")


def refuse(problem: Problem) -> Answer:
    answer = Answer(problem.status, msgspec.json.encode(problem), PROBLEM_JSON)
    if problem.retry_after_s is not None:
        return answer.with_header(b"retry-after", str(problem.retry_after_s))
    if problem.status == HTTPStatus.UNAUTHORIZED:
        return answer.with_header(b"www-authenticate", "Bearer")
    return answer


def header(scope: Scope, name: bytes) -> str | None:
    headers: list[Header] = scope["headers"]
    for key, value in headers:
        if key == name:
            return value.decode("latin-1").strip()
    return None


def no_token() -> ProblemError:
    return ProblemError(
        "unauthenticated",
        "Send `Authorization: Bearer TOKEN`. POST /v1/accounts or POST /v1/tokens gives a token.",
    )


def rfc3339(unix_s: int) -> str:
    return datetime.fromtimestamp(unix_s, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
