"""An account's own page, its password and recovery code, its sessions and its deletion."""

import time
from collections.abc import Iterable
from typing import Final

from msgspec.structs import replace

from midgard_contracts.accounts import (
    AccountView,
    Confirmation,
    PasswordChange,
    RecoveryCode,
    Session,
    SessionsView,
)
from midgard_contracts.decoding import Strict, quoted
from midgard_contracts.errors import ProblemError
from midgard_contracts.views.accounts import AccountEntry
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import DONE, Answer, Call, answer_with_secret, rfc3339
from midgard_services.infra.accounts import Account, Identity

_SESSION_ID_DIGITS: Final = 16
_PASSWORD_CHANGE: Final = Strict[PasswordChange](PasswordChange, "invalid_request")
_CONFIRMATION: Final = Strict[Confirmation](Confirmation, "invalid_request")


async def read_account(gateway: Gateway, call: Call) -> Answer:
    return answer_with_secret(await account_view(gateway, await own_account(gateway, call)))


async def change_password(gateway: Gateway, call: Call) -> Answer:
    form = _PASSWORD_CHANGE.decode(call.body)
    account = await confirmed_account(gateway, call, form.old, "old")
    if account.under_reset and await gateway.security.is_password(account, form.new):
        raise ProblemError("invalid_request", "`new` is the one that staff know. Choose another.")
    await gateway.security.change_password(account, call.caller, form.new)
    return DONE


async def renew_recovery_code(gateway: Gateway, call: Call) -> Answer:
    account = await confirmed_account(gateway, call, _CONFIRMATION.decode(call.body).password)
    return answer_with_secret(RecoveryCode(await gateway.security.renew_recovery_code(account)))


async def list_sessions(gateway: Gateway, call: Call) -> Answer:
    return answer_with_secret(SessionsView(sessions_of(gateway, call.caller)))


async def end_session(gateway: Gateway, call: Call) -> Answer:
    for held in _acting_as(gateway, call.caller):
        if held.digest[:_SESSION_ID_DIGITS] == call.query.id:
            await gateway.tokens.revoke(held)
            return DONE
    raise ProblemError("not_found", f"You have no session {quoted(call.query.id)}.")


async def schedule_deletion(gateway: Gateway, call: Call) -> Answer:
    """Asking again does not move the date."""
    account = await confirmed_account(gateway, call, _CONFIRMATION.decode(call.body).password)
    due_s = int(time.time()) + gateway.settings.deletion_wait_s
    account = await gateway.accounts.change(
        account, lambda now: replace(now, deletes_s=now.deletes_s or due_s)
    )
    return answer_with_secret(await account_view(gateway, account))


async def cancel_deletion(gateway: Gateway, call: Call) -> Answer:
    def keep(now: Account) -> Account:
        if now.deletes_s and now.deletes_s <= time.time():
            raise ProblemError("forbidden", "The waiting time is over, and the deletion has begun.")
        return replace(now, deletes_s=None)

    await gateway.accounts.change(await own_account(gateway, call), keep)
    return DONE


async def own_account(gateway: Gateway, call: Call) -> Account:
    gateway.throttle.account(call.caller)
    if (account := await gateway.accounts.with_id(call.caller.player)) is None:
        raise ProblemError("not_found", "This token's account no longer exists.")
    return account


async def confirmed_account(
    gateway: Gateway, call: Call, password: str, field: str = "password"
) -> Account:
    """A wrong password is `forbidden`, since `unauthenticated` tells a client to drop its token."""
    gateway.throttle.confirmation(call.caller)
    account = await own_account(gateway, call)
    if not await gateway.security.is_password(account, password):
        raise ProblemError("forbidden", f"`{field}` is not the account's password.")
    return account


async def account_view(gateway: Gateway, account: Account) -> AccountView:
    return AccountView(
        id=account.id,
        name=account.name,
        has_recovery_code=account.recovery_hash is not None,
        under_reset=account.under_reset,
        sitters=_entries(await gateway.sitters.sitters_of(account)),
        sitting_for=_entries(await gateway.sitters.sat_for_by(account)),
        deletes_at=rfc3339(account.deletes_s) if account.deletes_s else None,
    )


def sessions_of(gateway: Gateway, caller: Identity) -> list[Session]:
    return [
        Session(
            id=held.digest[:_SESSION_ID_DIGITS],
            device="" if held.sitter else held.device,
            expires_at=rfc3339(held.expires_s or 0),
            current=held.digest == caller.digest,
            sitter_id=held.sitter or None,
        )
        for held in _acting_as(gateway, caller)
    ]


def _acting_as(gateway: Gateway, caller: Identity) -> list[Identity]:
    return [each for each in gateway.tokens.held_for(caller.player) if each.player == caller.player]


def _entries(accounts: Iterable[Account]) -> list[AccountEntry]:
    return [AccountEntry(each.id, each.name) for each in accounts]
