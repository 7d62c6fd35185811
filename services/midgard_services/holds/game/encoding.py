"""A hold as bytes."""

import msgspec

from midgard_services.holds.game.state import Hold


def encode(hold: Hold) -> bytes:
    return msgspec.json.encode(hold)


def decode(data: bytes) -> Hold:
    return msgspec.json.decode(data, type=Hold)
