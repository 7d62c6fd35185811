"""What an operator does to accounts and staff tokens, which belong to no one world."""

import secrets
from typing import Final

from midgard_contracts.commands.admin import ErasePlayer, NotePasswordReset, NoteStaffToken
from midgard_contracts.decoding import quoted
from midgard_services.game.genesis import SYSTEM
from midgard_services.infra.accounts import Identity, StaffRole, open_accounts, open_tokens
from midgard_services.infra.accounts.security import Security
from midgard_services.infra.accounts.tokens import new_token
from midgard_services.infra.erasure import Erasure, erase_account
from midgard_services.infra.text import clean_text, fold_name
from midgard_services.operations.admin_session import BROKER_OWNER, AdminSession
from midgard_services.operations.disputes.wording import quote
from midgard_services.operations.errors import ToolError
from midgard_services.server.settings import FIRST_OPERATOR

MAX_NAME_LENGTH: Final = 40
_PASSWORD_BYTES: Final = 12


async def reset_password(session: AdminSession, player: str, reason: str) -> tuple[str, str, int]:
    """Return the account's name, its new random password, and the number of tokens revoked."""
    password = secrets.token_urlsafe(_PASSWORD_BYTES)
    accounts = await open_accounts(session.bus)
    if (account := await accounts.with_id(await session.player_id(player))) is None:
        raise ToolError(f"There is no account {quoted(player)}.")
    await session.put_on_record(NotePasswordReset(account.id, reason=reason))
    async with open_tokens(session.bus) as tokens:
        return account.name, password, await Security(accounts, tokens).reset(account, password)


async def erase_player(session: AdminSession, player: str, reason: str) -> Erasure:
    order = ErasePlayer(await session.player_id(player), reason=reason)
    await session.operator()
    async with open_tokens(session.bus) as tokens:
        return await erase_account(session.bus, tokens, order, await session.worlds(), session.send)


async def issue_token(
    session: AdminSession, name: str, role: StaffRole, reason: str
) -> tuple[str, str]:
    """Return the holder's name as it is stored, and their new token."""
    holder, token = _checked_holder(name), new_token()
    async with open_tokens(session.bus) as tokens:
        if tokens.staff_named(holder):
            raise ToolError(f"{quote(holder)} has a token. Revoke it first.")
        await session.put_on_record(NoteStaffToken(holder, role, reason=reason))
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
    if fold_name(holder) in (SYSTEM, FIRST_OPERATOR, BROKER_OWNER) or holder.isdecimal():
        raise ToolError(f"The name {quote(holder)} is reserved. Choose another.")
    return holder
