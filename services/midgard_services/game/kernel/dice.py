"""Dice: a keyed hash of the seed, a purpose and an id, so that no roll shifts another."""

from functools import lru_cache
from hashlib import blake2b


def roll(seed: str, purpose: str, subject: int, sides: int) -> int:
    """A number from 0 to `sides` - 1."""
    return int.from_bytes(_hash(seed, f"{purpose}:{subject}")) % sides


def salt(seed: str, epoch: int, position: int) -> str:
    """Keeps a hidden record from being guessed from the hashes around it."""
    return _hash(seed, f"salt:{epoch}:{position}").hex()


def _hash(seed: str, message: str) -> bytes:
    hasher = _keyed(seed).copy()
    hasher.update(message.encode())
    return hasher.digest()


@lru_cache(maxsize=64)
def _keyed(seed: str) -> blake2b:
    return blake2b(key=seed.encode(), digest_size=16)
