"""A hold as bytes, and its hash."""

from hashlib import sha256

import msgspec

from midgard_services.holds.game.state import Hold


def encode(hold: Hold) -> bytes:
    return msgspec.json.encode(hold)


def decode(data: bytes) -> Hold:
    return msgspec.json.decode(data, type=Hold)


def state_hash(hold: Hold) -> str:
    """It covers all but the rules, which never change, and whose tables may come in any order."""
    state = msgspec.structs.asdict(hold)
    del state["rules"]
    return sha256(msgspec.json.encode(state)).hexdigest()
