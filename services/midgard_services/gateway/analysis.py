"""Analysts' routes, and the whole map at once."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Final

from midgard_contracts.analysis import Cookbook, RunSql, SqlQuery
from midgard_contracts.decoding import Strict
from midgard_contracts.errors import ProblemError
from midgard_projections.cookbook import recipes
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import Answer, Call, answer_with, header
from midgard_services.gateway.viewing import show
from midgard_services.infra.analysts import RemoteAnalyst
from midgard_services.infra.bus import BusError, NoResponderError

_ATLAS_CACHING: Final = "public, max-age=10"
_SQL_QUERY: Final = Strict[SqlQuery](SqlQuery, "invalid_request")
_FILE_TYPES: Final = {
    "duckdb": (b"application/octet-stream", "duckdb"),
    "parquet": (b"application/zip", "zip"),
}


async def run_sql(gateway: Gateway, call: Call) -> Answer:
    with _as_analyst(gateway, call) as analyst:
        body = await analyst.run_sql(RunSql(_SQL_QUERY.decode(call.body)))
    return Answer(HTTPStatus.OK, body).with_header(b"cache-control", "no-store")


async def send_snapshot(gateway: Gateway, call: Call) -> Answer:
    with _as_analyst(gateway, call) as analyst:
        download = await analyst.take_snapshot(call.query)
    media_type, suffix = _FILE_TYPES[call.query.format]
    name = f"{call.world}-{download.position}.{suffix}"
    headers = (
        (b"cache-control", b"no-store"),
        (b"content-disposition", f'attachment; filename="{name}"'.encode()),
        (b"midgard-epoch", b"%d" % download.epoch),
        (b"midgard-position", b"%d" % download.position),
    )
    return Answer(HTTPStatus.OK, b"", media_type, headers, analyst.pieces(download), download.size)


async def show_cookbook(gateway: Gateway, call: Call) -> Answer:
    return answer_with(Cookbook(list(recipes())))


async def show_atlas(gateway: Gateway, call: Call) -> Answer:
    """It is the same for everyone, so any cache may keep it."""
    answer = await show(gateway, call)
    if answer.status != HTTPStatus.OK:
        return answer
    tag = f'"{hashlib.sha256(answer.body).hexdigest()[:32]}"'
    if tag in (header(call.scope, b"if-none-match") or ""):
        answer = Answer(HTTPStatus.NOT_MODIFIED)
    return answer.with_header(b"etag", tag).with_header(b"cache-control", _ATLAS_CACHING)


@contextmanager
def _as_analyst(gateway: Gateway, call: Call) -> Iterator[RemoteAnalyst]:
    if call.caller.role not in ("analyst", "operator"):
        detail = "SQL shows every hidden army, so it needs an analyst's or an operator's token."
        raise ProblemError("forbidden", detail)
    try:
        yield RemoteAnalyst(gateway.bus, call.world)
    except BusError as error:
        fault = "is not running" if isinstance(error, NoResponderError) else "did not answer"
        detail = f"The projector service {fault}. Ask again shortly."
        raise ProblemError("unavailable", detail, 1) from error
