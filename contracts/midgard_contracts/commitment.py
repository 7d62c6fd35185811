"""The commitment to a world's seed, which is public from the start."""

from hashlib import sha256


def seed_commitment(seed: str) -> str:
    """It gives nothing away, and fits no other seed. `seed` is as in the first record."""
    return sha256(f"midgard seed\n{seed}".encode()).hexdigest()
