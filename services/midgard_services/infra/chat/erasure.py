"""Finds all that a player has said, to show it to them or to erase it."""

from contextlib import aclosing, suppress

import msgspec
from nats.js.errors import NotFoundError

from midgard_contracts.chat import Message
from midgard_contracts.errors import ProblemError
from midgard_services.infra.accounts.bucket import read_bucket
from midgard_services.infra.bus import Bus, bus_errors
from midgard_services.infra.chat.board import NOTICES, open_board
from midgard_services.infra.chat.rooms import Rooms, said_in


async def said_by(bus: Bus, world: str, player: int) -> dict[int, list[Message]]:
    """A player's chat and notices, by the sequence of the stored message that holds them."""
    stream = Rooms(bus, world).stream
    with bus_errors(f"look up the stream {stream}"):
        try:
            await bus.streams.jetstream.stream_info(stream)
        except NotFoundError:
            return {}
    theirs = {}
    async with aclosing(bus.streams.read(stream)) as batches:
        async for batch in batches:
            for stored in batch:
                said = said_in(stored)
                words = [m for m in (said.message, *said.notices) if m and m.player_id == player]
                if words:
                    theirs[stored.sequence] = words
            if not (batch and batch[-1].behind):
                break
    return theirs


async def erase_messages(bus: Bus, world: str, player: int) -> int:
    """Gives how many stored messages held their words."""
    stream, theirs = Rooms(bus, world).stream, await said_by(bus, world, player)
    for sequence in theirs:
        with bus_errors(f"delete from {stream}"), suppress(NotFoundError):  # it has just expired
            await bus.streams.jetstream.delete_msg(stream, sequence)
    return len(theirs)


async def erase_notices(bus: Bus, player: int) -> int:
    board = await open_board(bus)
    theirs = [
        (room, notice.id)
        async for room, stored in read_bucket(bus, NOTICES)
        for notice in msgspec.json.decode(stored or b"[]", type=list[Message])
        if notice.player_id == player
    ]
    for room, notice_id in theirs:
        with suppress(ProblemError):  # an officer has just taken it down
            await board.take_down(room, notice_id)
    return len(theirs)
