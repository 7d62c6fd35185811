"""Errors, as RFC 9457 problems with stable codes."""

from http import HTTPStatus
from typing import Final

from msgspec import Struct

from midgard_contracts.facts import NO_FACTS, Facts

# Every other code is a refusal by the rules, or a name that is taken.
_STATUS: Final = {
    "pending": 202,
    "invalid_command": 400,
    "invalid_request": 400,
    "invalid_query": 400,
    "query_too_slow": 400,
    "query_too_large": 400,
    "answer_too_large": 400,
    "unauthenticated": 401,
    "forbidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "request_timeout": 408,
    "too_large": 413,
    "key_reused": 422,
    "rate_limited": 429,
    "headers_too_large": 431,
    "failed": 500,
    "unavailable": 503,
}
_CONFLICT: Final = 409


class Problem(Struct, frozen=True, omit_defaults=True):
    """Why a request was not carried out. `code` is stable; `detail` says what to do.

    A refusal by the rules also gives what its `detail` says as `facts`.
    """

    status: int
    code: str
    title: str
    detail: str
    retry_after_s: int | None = None
    epoch: int | None = None
    position: int | None = None
    at_ms: int | None = None
    hash: str | None = None
    facts: Facts = NO_FACTS


def problem(code: str, detail: str, retry_after_s: int | None = None) -> Problem:
    status = _STATUS.get(code, _CONFLICT)
    return Problem(status, code, HTTPStatus(status).phrase, detail, retry_after_s)


class ProblemError(Exception):
    """Raised wherever a request cannot go on. The edge that took it answers with `problem`."""

    def __init__(self, code: str, detail: str, retry_after_s: int | None = None) -> None:
        super().__init__(detail)
        self.problem = problem(code, detail, retry_after_s)
