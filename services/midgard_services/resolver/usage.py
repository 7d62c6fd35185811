"""Counts the bytes that each player adds to the logs.

Only the resolver sees all of a player's records, whichever process took the commands. It reports
the count with its answers, and the command services enforce the limit. The count decides no
outcome, so it is no part of the state, and a new leader starts it afresh.
"""

from typing import Final

import msgspec

from midgard_contracts.commands.map import JoinWorld
from midgard_contracts.events.marches import MarchEvent
from midgard_contracts.records import Order, Record
from midgard_contracts.state.world import World
from midgard_contracts.wire import Usage
from midgard_services.infra.limits import log_bytes_limiter

_MARCH_DUES: Final = ("departure", "arrival")

_encode: Final = msgspec.json.Encoder().encode


class UsageMeter:
    def __init__(self) -> None:
        self._now_s = self._owed_s = 0.0
        self._bytes = log_bytes_limiter(lambda: self._now_s)

    def count(self, record: Record, size: int) -> None:
        """A march's later records count too, since one command can start a hundred marches."""
        self._now_s = record.wall_us / 1e6
        if order := record.order:
            if not order.operator:
                self._owed_s = self._bytes.charge(order.player, size + len(_encode(order)))
        elif record.due and record.due.kind in _MARCH_DUES:
            for event in record.events:
                if isinstance(event, MarchEvent):
                    self._bytes.charge(event.player, size)
                    return

    def usage(self, world: World, order: Order) -> Usage:
        """Of the sender of the order that was counted last."""
        return Usage(order.player, order.sitter, int(self._owed_s), _is_shut_out(world, order))


def _is_shut_out(world: World, order: Order) -> bool:
    player, sitter = world.players.get(order.player), world.players.get(order.sitter)
    if world.winner or (sitter and sitter.is_shut_out):
        return True
    return player.is_shut_out if player else type(order.command) is not JoinWorld
