"""Codes that people type, to join by invitation or to recover an account. Only hashes are kept."""

import secrets
from hashlib import sha256
from typing import Final

# Crockford's alphabet, which has no two characters that are easily mistaken. A code has 80 bits.
_ALPHABET: Final = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_GROUPS, _GROUP_LENGTH = 4, 4


def new_code() -> str:
    groups = (
        "".join(secrets.choice(_ALPHABET) for _ in range(_GROUP_LENGTH)) for _ in range(_GROUPS)
    )
    return "-".join(groups)


def code_hash(code: str) -> str:
    """Case, spaces and hyphens do not count, since people type these codes."""
    return sha256("".join(code.replace("-", " ").upper().split()).encode()).hexdigest()
