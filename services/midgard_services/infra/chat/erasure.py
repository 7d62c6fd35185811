"""Removes all that an erased player has said."""

from contextlib import aclosing, suppress

import msgspec
from nats.js.errors import NotFoundError

from midgard_contracts.chat import Message
from midgard_contracts.errors import ProblemError
from midgard_services.infra.accounts.bucket import read_bucket
from midgard_services.infra.bus import Bus, bus_errors
from midgard_services.infra.chat.board import NOTICES, open_board
from midgard_services.infra.chat.rooms import Said


async def erase_messages(bus: Bus, world: str, player: int) -> int:
    """Gives how many stored messages held their words."""
    stream, jetstream = f"MIDGARD_CHAT_{world}", bus.streams.jetstream
    with bus_errors(f"look up the stream {stream}"):
        try:
            await jetstream.stream_info(stream)
        except NotFoundError:
            return 0
    theirs = []
    async with aclosing(bus.streams.read(stream)) as batches:
        async for batch in batches:
            for stored in batch:
                said = msgspec.json.decode(stored.data, type=Said)
                if any(each and each.player_id == player for each in (said.message, *said.notices)):
                    theirs.append(stored.sequence)
            if not (batch and batch[-1].behind):
                break
    for sequence in theirs:
        with bus_errors(f"delete from {stream}"), suppress(NotFoundError):  # it has just expired
            await jetstream.delete_msg(stream, sequence)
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
