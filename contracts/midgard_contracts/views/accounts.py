"""Signing up, logging in, and the tokens and tickets that prove who a client is."""

from typing import Annotated, Final

from msgspec import Meta, Struct

MAX_PASSWORD_LENGTH: Final = 256

AccountName = Annotated[str, Meta(min_length=1, max_length=40)]


class SignUp(Struct, frozen=True, forbid_unknown_fields=True):
    name: AccountName
    password: Annotated[str, Meta(min_length=8, max_length=MAX_PASSWORD_LENGTH)]


class Login(Struct, frozen=True, forbid_unknown_fields=True):
    name: AccountName
    password: Annotated[str, Meta(max_length=MAX_PASSWORD_LENGTH)]


class Token(Struct, frozen=True):
    """`id` is the account's id, which is its player's id in every world."""

    token: str
    expires_at: str
    id: int
    name: str


class Ticket(Struct, frozen=True):
    """Opens one stream, once."""

    ticket: str
    expires_at: str
