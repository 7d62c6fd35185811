"""Changing what gets somebody into an account: its password and its recovery code."""

import secrets
from collections.abc import Callable

from msgspec.structs import replace

from midgard_contracts.errors import ProblemError
from midgard_services.infra.accounts.identity import Identity
from midgard_services.infra.accounts.registry import Account, Accounts
from midgard_services.infra.accounts.tokens import Tokens
from midgard_services.infra.codes import code_hash, new_code


class Security:
    """Each change is stored before tokens are revoked, and `open_session` looks at the account
    again after issuing one. So no login with an old password outlives the change."""

    def __init__(self, accounts: Accounts, tokens: Tokens) -> None:
        self._accounts = accounts
        self._tokens = tokens

    async def open_session(self, account: Account, device: str) -> tuple[str, Identity]:
        token, identity = await self._tokens.issue(
            account.id, account.name, under_reset=account.under_reset, device=device
        )
        now = await self._accounts.with_id(account.id)
        if now is None or now.password_hash != account.password_hash:
            await self._tokens.revoke(identity)
            raise ProblemError("unauthenticated", "The password has just changed. Log in again.")
        await self._tokens.revoke_surplus(identity)
        return token, identity

    async def is_password(self, account: Account, password: str) -> bool:
        stored = account.password_hash
        return stored is not None and await self._accounts.passwords.matches(password, stored)

    async def change_password(self, account: Account, caller: Identity, new: str) -> None:
        """The caller's own token goes on working."""
        password_hash = await self._accounts.passwords.hash(new)
        await self._change(
            account, lambda now: replace(now, password_hash=password_hash, under_reset=False)
        )
        await self._tokens.revoke_all_of(account.id, but=caller)
        if caller.under_reset:
            await self._tokens.store(replace(caller, under_reset=False))

    async def renew_recovery_code(self, account: Account) -> str:
        code = new_code()
        await self._change(account, lambda now: replace(now, recovery_hash=code_hash(code)))
        return code

    async def recover(self, name: str, code: str, password: str) -> tuple[Account, str]:
        """Return the account and its next code, since a code works only once."""
        account, next_code = await self._accounts.named(name), new_code()
        if not (account and secrets.compare_digest(account.recovery_hash or "", code_hash(code))):
            raise ProblemError("unauthenticated", "The name or the recovery code is wrong.")
        password_hash = await self._accounts.passwords.hash(password)
        account = await self._change(
            account, lambda now: _taken_back(now, password_hash, code_hash(next_code), False)
        )
        await self._tokens.revoke_all_of(account.id)
        return account, next_code

    async def reset(self, account: Account, password: str) -> int:
        """Set a password for staff, and return how many tokens that ended.

        The recovery code stays, so that a player can take the account back from staff too.
        """
        password_hash = await self._accounts.passwords.hash(password)
        await self._accounts.change(
            account, lambda now: _taken_back(now, password_hash, now.recovery_hash, True)
        )
        return await self._tokens.revoke_all_of(account.id)

    async def _change(self, account: Account, edit: Callable[[Account], Account]) -> Account:
        """Make a change only if the secrets that allowed it are still the account's."""

        def checked(now: Account) -> Account:
            secrets_then = account.password_hash, account.recovery_hash
            if (now.password_hash, now.recovery_hash) != secrets_then:
                raise ProblemError("forbidden", "The password or the code has just changed.")
            return edit(now)

        return await self._accounts.change(account, checked)


def _taken_back(
    account: Account, password_hash: str, recovery_hash: str | None, under_reset: bool
) -> Account:
    """A thief may have named a sitter or asked for deletion, so neither is kept."""
    return Account(
        account.id,
        account.name,
        password_hash,
        recovery_hash,
        under_reset,
        sitting_for=account.sitting_for,
    )
