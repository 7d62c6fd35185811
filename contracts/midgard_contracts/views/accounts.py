"""Signing up, logging in, and the tokens and tickets that prove who a client is."""

from typing import Annotated, Final

from msgspec import Meta, Struct

MAX_NAME_LENGTH: Final = 40
MAX_PASSWORD_LENGTH: Final = 256

AccountName = Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH)]
# Release 1 stored some names that normalising had made longer than the limit.
KnownName = Annotated[str, Meta(min_length=1, max_length=200)]
NewPassword = Annotated[str, Meta(min_length=8, max_length=MAX_PASSWORD_LENGTH)]
KnownPassword = Annotated[str, Meta(max_length=MAX_PASSWORD_LENGTH)]


class SignUp(Struct, frozen=True, forbid_unknown_fields=True):
    name: AccountName
    password: NewPassword


class Login(Struct, frozen=True, forbid_unknown_fields=True):
    name: KnownName
    password: KnownPassword


class Token(Struct, frozen=True, omit_defaults=True):
    """`id` is the account's id, which is its player's id in every world.

    A sign-up and a recovery give a `recovery_code`, which is never shown again. `under_reset` says
    that staff set the password, and that orders are marked until the player chooses a new one.
    """

    token: str
    expires_at: str
    id: int
    name: str
    recovery_code: str | None = None
    under_reset: bool = False


class AccountEntry(Struct, frozen=True):
    id: int
    name: str


class Ticket(Struct, frozen=True):
    """Opens one stream, once."""

    ticket: str
    expires_at: str
