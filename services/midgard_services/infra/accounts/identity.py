"""The identity of a token's holder."""

import hashlib
import time
from typing import Literal

from msgspec import Struct

from midgard_contracts.visibility import Viewer

Role = Literal["player", "operator", "analyst"]


class Identity(Struct, frozen=True, gc=False):
    """`player` is 0 for staff, whose tokens have no `expires_s`. `digest` is the token's hash."""

    role: Role
    player: int
    name: str
    expires_s: int | None
    digest: str

    @property
    def account(self) -> str:
        """A key that is the same for all the tokens of one holder."""
        return str(self.player) if self.role == "player" else f"{self.role}:{self.name}"

    @property
    def viewer(self) -> Viewer:
        return Viewer(self.player, operator=self.role == "operator")

    @property
    def expired(self) -> bool:
        return self.expires_s is not None and self.expires_s <= time.time()


def digest_of(text: str) -> str:
    """Hash any text into a valid KV key. Tokens are random, so a fast hash is safe for them."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
