"""Dice: a keyed hash of the seed, a purpose and an id, so that no roll shifts another."""

from hashlib import blake2b


def roll(seed: str, purpose: str, subject: int, sides: int) -> int:
    """A number from 0 to `sides` - 1."""
    return int.from_bytes(_hash(seed, f"{purpose}:{subject}")) % sides


def salt(seed: str, epoch: int, position: int) -> str:
    """Keeps a hidden record from being guessed from the hashes around it."""
    return _hash(seed, f"salt:{epoch}:{position}").hex()


def _hash(seed: str, message: str) -> bytes:
    return blake2b(message.encode(), key=seed.encode(), digest_size=16).digest()
