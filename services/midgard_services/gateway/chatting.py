"""Chat and notices. Each request is checked against the world as of its log's very last record."""

import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from hashlib import sha256
from typing import Final, NamedTuple

import msgspec

from midgard_contracts.alliance_views import SeatQuery, SeatView
from midgard_contracts.chat import ChatView, Message, NoticesView, Post
from midgard_contracts.decoding import Strict
from midgard_contracts.diplomacy import LEAST_ROLE, may
from midgard_contracts.errors import ProblemError
from midgard_contracts.ruleset.schema import AllianceRules
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import Answer, Call, answer_with, header, rfc3339
from midgard_services.gateway.relay import read_view
from midgard_services.infra.bus import BusError
from midgard_services.infra.chat import Audience, Rooms, open_board
from midgard_services.infra.text import clean_text

_RETRY_AFTER_S: Final = 1

_POST: Final = Strict[Post](Post, "invalid_request")


class _Visit(NamedTuple):
    seat: SeatView
    audience: Audience
    rules: AllianceRules
    rooms: Rooms


async def read_chat(gateway: Gateway, call: Call) -> Answer:
    async with _visit(gateway, call) as visit:
        return answer_with(ChatView(await visit.rooms.history(visit.seat.room, call.query.after)))


async def say(gateway: Gateway, call: Call) -> Answer:
    async with _visit(gateway, call) as visit:
        message = _message(call, visit.seat, visit.rules.message_length)
        _limit_rate(gateway, call, visit, "messages")
        key = header(call.scope, b"idempotency-key")
        scope = (visit.seat.room, message.player_id, key, message.text)
        once = sha256(msgspec.json.encode(scope)).hexdigest() if key else ""
        return answer_with(await visit.rooms.say(visit.seat.room, visit.audience, message, once))


async def read_notices(gateway: Gateway, call: Call) -> Answer:
    async with _visit(gateway, call) as visit:
        board = await open_board(gateway.bus)
        return answer_with(NoticesView(await board.notices(visit.seat.room)))


async def post_notice(gateway: Gateway, call: Call) -> Answer:
    async with _visit(gateway, call) as visit:
        _require_officer(visit.seat)
        notice = _message(call, visit.seat, visit.rules.notice_length)
        _limit_rate(gateway, call, visit, "notices")
        board = await open_board(gateway.bus)
        return await _announce(visit, await board.pin(visit.seat.room, notice, visit.rules.notices))


async def take_down_notice(gateway: Gateway, call: Call) -> Answer:
    async with _visit(gateway, call) as visit:
        call.caller.require_owner("Taking a notice down")
        _require_officer(visit.seat)
        board = await open_board(gateway.bus)
        return await _announce(visit, await board.take_down(visit.seat.room, call.query.notice))


@asynccontextmanager
async def _visit(gateway: Gateway, call: Call) -> AsyncIterator[_Visit]:
    card = gateway.worlds.get(call.world)
    if card is None or (rules := card.ruleset.alliances) is None:
        raise ProblemError("not_found", "This world's ruleset has no alliances.")
    head = await gateway.hubs.head(call.world)
    query = SeatQuery(call.query.id, min_position=max(head, call.query.min_position))
    seat = await read_view(gateway.bus, call.world, call.viewer, query, SeatView)
    rooms = Rooms(gateway.bus, call.world)
    try:
        await rooms.open(rules)
        yield _Visit(seat, Audience(query.id, seat.position, seat.members), rules, rooms)
    except BusError as error:
        raise ProblemError("unavailable", f"{error} Ask again shortly.", _RETRY_AFTER_S) from error


def _message(call: Call, seat: SeatView, most: int) -> Message:
    """The text is checked like a name, but kept just as it was sent."""
    call.caller.require_owner("Writing to an alliance")
    if seat.muted:
        raise ProblemError("muted", "You are muted. Read `me` for the reason.")
    text = _POST.decode(call.body).text
    if len(text) > most:
        detail = f"`text` has {len(text)} characters; it may have at most {most}."
        raise ProblemError("invalid_request", detail)
    # Between two letters, so that a control character at either end is not stripped unseen.
    clean_text(f"a{text}a", "text", "invalid_request")
    clean_text(text, "text", "invalid_request")
    return Message(0, call.caller.player, seat.name, text, rfc3339(int(time.time())))


def _limit_rate(gateway: Gateway, call: Call, visit: _Visit, kind: str) -> None:
    most = visit.rules.messages_per_minute
    if wait_s := gateway.chat_limiter.wait_s((call.world, call.caller.player, kind), most):
        detail = f"A player may post {most} {kind} a minute. Wait a little."
        raise ProblemError("rate_limited", detail, math.ceil(wait_s))


def _require_officer(seat: SeatView) -> None:
    if not may(seat.role, "post notices"):
        least = LEAST_ROLE["post notices"]
        detail = f"It takes a {least} to change the notices, and you are a {seat.role}."
        raise ProblemError("forbidden", detail)


async def _announce(visit: _Visit, notices: list[Message]) -> Answer:
    await visit.rooms.announce(visit.audience, notices)
    return answer_with(NoticesView(notices))
