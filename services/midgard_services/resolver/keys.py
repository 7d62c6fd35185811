"""Remembers which idempotency keys have been used, and at what position.

It is folded from the records alone, so every resolver of a world agrees on which orders are
retries. Entries are packed into byte strings, because objects would take five times the memory.
"""

import struct
from hashlib import blake2b
from typing import Final

import msgspec

from midgard_contracts.commands.villages import NoteActivity
from midgard_contracts.records import Order, Record

KEPT_FOR_GOOD: Final = 100
KEPT_FOR_S: Final = 3_600

_KEY_BYTES: Final = 16
_ENTRY: Final = struct.Struct(f"<{_KEY_BYTES}sQI")  # key, position, wall time in seconds
_SHARDS: Final = 4_096


class KeyMemory(msgspec.Struct):
    """`latest` has each sender's last 100 keys. `recent` has any older ones from the last hour."""

    latest: dict[int | str, bytearray] = {}
    recent: dict[int, bytearray] = {}

    def position_of(self, order: Order) -> int | None:
        """The position of the first record under this order's key, if there is one."""
        if not order.key:
            return None
        key = _key_of(order)
        for entries in (self.latest.get(_sender_of(order)), self.recent.get(_shard_of(key))):
            if entries and (at := entries.find(key)) >= 0:
                position: int = _ENTRY.unpack_from(entries, at)[1]
                return position
        return None

    def fold(self, record: Record) -> None:
        order = record.order
        if order is None or order.index or not order.key:
            return
        # The gateway's notes of activity must not push out the keys that the player chose.
        if type(order.command) is NoteActivity and not order.of:
            return
        now_s = max(0, record.wall_us // 1_000_000)
        entries = self.latest.setdefault(_sender_of(order), bytearray())
        entries += _ENTRY.pack(_key_of(order), record.position, now_s)
        if len(entries) > KEPT_FOR_GOOD * _ENTRY.size:
            if not _is_stale(entries, now_s):
                shard = self.recent.setdefault(_shard_of(entries), bytearray())
                shard += entries[: _ENTRY.size]
            del entries[: _ENTRY.size]
        self._sweep(record.position % _SHARDS, now_s)

    def _sweep(self, shard: int, now_s: int) -> None:
        if entries := self.recent.get(shard):
            while entries and _is_stale(entries, now_s):
                del entries[: _ENTRY.size]
            if not entries:
                del self.recent[shard]


def _sender_of(order: Order) -> int | str:
    return order.player or order.operator


def _key_of(order: Order) -> bytes:
    return blake2b(f"{_sender_of(order)} {order.key}".encode(), digest_size=_KEY_BYTES).digest()


def _shard_of(key: bytes | bytearray) -> int:
    return (key[0] << 8 | key[1]) % _SHARDS


def _is_stale(entries: bytearray, now_s: int) -> bool:
    """Whether the first of the entries is more than an hour old."""
    used_s: int = _ENTRY.unpack_from(entries)[2]
    return now_s - used_s > KEPT_FOR_S
