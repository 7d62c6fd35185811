"""The identity of a token's holder."""

import hashlib
import time
from typing import Final, Literal

from msgspec import Struct

from midgard_contracts.errors import ProblemError
from midgard_contracts.visibility import Viewer

StaffRole = Literal["operator", "moderator", "analyst"]
Role = Literal["player", StaffRole]

_HOLDERS: Final = {
    "player": "a player's",
    "operator": "an operator's",
    "moderator": "a moderator's or an operator's",
    "analyst": "an analyst's or an operator's",
}


class Identity(Struct, frozen=True, omit_defaults=True, gc=False):
    """`player` is 0 for staff, whose tokens have no `expires_s`. `digest` is the token's hash.

    A `sitter`'s token acts as `player`. A token is `under_reset` if it was had with a password
    that staff had set. `device` describes where it was issued, for the list of sessions.
    """

    role: Role
    player: int
    name: str
    expires_s: int | None
    digest: str
    sitter: int = 0
    under_reset: bool = False
    device: str = ""

    @property
    def account(self) -> str:
        """A key that is the same for all the tokens of one holder."""
        return str(self.player) if self.role == "player" else f"{self.role}:{self.name}"

    def acts_as(self, role: Role) -> bool:
        """Whether the holder may do what `role` may. An operator may do all that staff may."""
        return self.role == role or (self.role == "operator" and role != "player")

    def require(self, role: Role, what: str) -> None:
        """Raise `forbidden` unless the holder acts as `role`. `what` begins the message."""
        if not self.acts_as(role):
            raise ProblemError("forbidden", f"{what} needs {_HOLDERS[role]} token.")

    @property
    def person(self) -> int:
        """The account of whoever holds the token: the sitter's, if it is a sitter's."""
        return self.sitter or self.player

    def require_owner(self, what: str) -> None:
        """Raise `forbidden` unless a player holds this token for their own account."""
        self.require("player", what)
        if self.sitter:
            raise ProblemError("forbidden", f"{what} is for the account's owner, not a sitter.")

    @property
    def viewer(self) -> Viewer:
        """Moderators and analysts see no more of the game than the public does."""
        return Viewer(self.player, operator=self.role == "operator")

    @property
    def expired(self) -> bool:
        return self.expires_s is not None and self.expires_s <= time.time()


def digest_of(text: str) -> str:
    """Hash any text into a valid KV key. Tokens are random, so a fast hash is safe for them."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
