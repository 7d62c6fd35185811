"""What an operator does to accounts and staff tokens, which belong to no one world."""

import secrets
from typing import Final

import msgspec

from midgard_contracts.commands.admin import ErasePlayer
from midgard_contracts.decoding import quoted
from midgard_contracts.errors import ProblemError
from midgard_services.game.genesis import SYSTEM
from midgard_services.infra.accounts import Identity, StaffRole, open_accounts, open_tokens
from midgard_services.infra.accounts.tokens import new_token, revoke_all_of
from midgard_services.infra.chat.erasure import erase_messages, erase_notices
from midgard_services.infra.text import clean_text, fold_name
from midgard_services.operations.admin_session import AdminSession
from midgard_services.operations.disputes.wording import quote
from midgard_services.operations.errors import ToolError
from midgard_services.server.settings import FIRST_OPERATOR

MAX_NAME_LENGTH: Final = 40
_PASSWORD_BYTES: Final = 12


class Erasure(msgspec.Struct):
    """`worlds` gives the position of the order in each world that the player had joined."""

    player: int
    worlds: dict[str, int] = {}
    tokens: int = 0
    messages: int = 0
    notices: int = 0


async def reset_password(session: AdminSession, player: str) -> tuple[str, str, int]:
    """Return the account's name, its new random password, and the number of tokens revoked."""
    password = secrets.token_urlsafe(_PASSWORD_BYTES)
    accounts = await open_accounts(session.bus)
    if (account := await accounts.with_id(await session.player_id(player))) is None:
        raise ToolError(f"There is no account {quoted(player)}.")
    await accounts.set_password(account, password)
    async with open_tokens(session.bus) as tokens:
        return account.name, password, await revoke_all_of(session.bus, tokens, account.id)


async def erase_player(session: AdminSession, player: str, reason: str) -> Erasure:
    """The account is deleted last, so that an interrupted erasure can be run again by name."""
    bus, done = session.bus, Erasure(await session.player_id(player))
    await session.operator()
    accounts = await open_accounts(bus)
    if account := await accounts.with_id(done.player):
        await accounts.set_password(account, None)
    async with open_tokens(bus) as tokens:
        done.tokens = await revoke_all_of(bus, tokens, done.player)
    for world in await session.worlds():
        try:
            receipt = await session.send(world, ErasePlayer(done.player, reason=reason))
            done.worlds[world] = receipt.position
        except ProblemError as error:
            if error.problem.code != "not_found":
                raise
    if not (account or done.worlds):
        raise ToolError(f"There is no account {quoted(player)}, and no world has such a player.")
    for world in done.worlds:
        done.messages += await erase_messages(bus, world, done.player)
    done.notices = await erase_notices(bus, done.player)
    await accounts.erase(done.player)
    return done


async def issue_token(session: AdminSession, name: str, role: StaffRole) -> tuple[str, str]:
    """Return the holder's name as it is stored, and their new token."""
    holder, token = _checked_holder(name), new_token()
    async with open_tokens(session.bus) as tokens:
        if tokens.staff_named(holder):
            raise ToolError(f"{quote(holder)} has a token. Revoke it first.")
        await tokens.install_staff(role, holder, token)
    return holder, token


async def token_holders(session: AdminSession) -> list[Identity]:
    async with open_tokens(session.bus) as tokens:
        return tokens.staff()


async def revoke_token(session: AdminSession, name: str) -> Identity:
    async with open_tokens(session.bus) as tokens:
        if (holder := tokens.staff_named(name)) is None:
            raise ToolError(f"{quoted(name)} has no token. See `midgard admin token list`.")
        await tokens.revoke(holder)
    return holder


def _checked_holder(name: str) -> str:
    holder = clean_text(name, "name")
    if not 1 <= len(holder) <= MAX_NAME_LENGTH:
        raise ToolError(f"A holder's name has 1 to {MAX_NAME_LENGTH} characters.")
    # Idempotency keys are scoped by account id or holder's name, so a name must not be a number.
    if fold_name(holder) in (SYSTEM, FIRST_OPERATOR) or holder.isdecimal():
        raise ToolError(f"The name {quote(holder)} is reserved. Choose another.")
    return holder
