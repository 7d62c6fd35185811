"""Sitters: players who may play for another account, with their own login and limited rights."""

import time
from typing import Final

from msgspec.structs import replace

from midgard_contracts.decoding import quoted
from midgard_contracts.errors import ProblemError
from midgard_services.infra.accounts.identity import Identity
from midgard_services.infra.accounts.registry import Account, Accounts
from midgard_services.infra.accounts.tokens import Tokens

MAX_SITTERS: Final = 2
MAX_SAT_FOR: Final = 5
TOKEN_LIFE_S: Final = 24 * 3_600


class Sitters:
    def __init__(self, accounts: Accounts, tokens: Tokens) -> None:
        self._accounts = accounts
        self._tokens = tokens

    async def sitters_of(self, owner: Account) -> list[Account]:
        return [found for each in owner.sitters if (found := await self._accounts.with_id(each))]

    async def sat_for_by(self, sitter: Account) -> list[Account]:
        owners = [await self._accounts.with_id(each) for each in sitter.sitting_for]
        return [owner for owner in owners if owner and sitter.id in owner.sitters]

    async def appoint(self, owner: Account, name: str) -> Account:
        if (sitter := await self._accounts.named(name)) is None:
            raise ProblemError(
                "not_found", f"No account logs in as {quoted(name)}. Ask its player for that name."
            )
        if sitter.id == owner.id:
            raise ProblemError("invalid_request", "`name` is your own. Name another player.")
        standing = {each.id for each in await self.sat_for_by(sitter)}
        lapsed = set(sitter.sitting_for) - standing
        erased = set(owner.sitters) - {each.id for each in await self.sitters_of(owner)}

        def sit(now: Account) -> Account:
            full = f"That player sits for {MAX_SAT_FOR} accounts already. Name another."
            return replace(
                now, sitting_for=_with(now.sitting_for, lapsed, owner.id, MAX_SAT_FOR, full)
            )

        def allow(now: Account) -> Account:
            full = f"You have {MAX_SITTERS} sitters. Dismiss one first."
            return replace(now, sitters=_with(now.sitters, erased, sitter.id, MAX_SITTERS, full))

        await self._accounts.change(sitter, sit)
        return await self._accounts.change(owner, allow)

    async def dismiss(self, owner_id: int, sitter_id: int) -> None:
        """Either side may end it. The sitter's tokens for the account end at once."""
        if owner := await self._accounts.with_id(owner_id):
            await self._accounts.change(
                owner,
                lambda now: replace(now, sitters=tuple(s for s in now.sitters if s != sitter_id)),
            )
        await self._tokens.catch_up()
        for held in self._tokens.held_for(owner_id):
            if (held.player, held.sitter) == (owner_id, sitter_id):
                await self._tokens.revoke(held)

    async def open_session(self, sitter: Identity, owner_id: int) -> tuple[str, Identity]:
        """The token lasts a day, and no longer than the sitter's own."""
        owner = await self._owner(owner_id, sitter.player)
        life_s = min(TOKEN_LIFE_S, (sitter.expires_s or 0) - int(time.time()))
        token, identity = await self._tokens.issue(
            owner.id, owner.name, life_s, sitter.player, sitter.under_reset, sitter.device
        )
        try:
            # A dismissal that came in between has not seen this token.
            await self._owner(owner_id, sitter.player)
        except ProblemError:
            await self._tokens.revoke(identity)
            raise
        await self._tokens.revoke_surplus(identity)
        return token, identity

    async def _owner(self, owner_id: int, sitter_id: int) -> Account:
        owner = await self._accounts.with_id(owner_id)
        if owner is None or sitter_id not in owner.sitters:
            raise ProblemError("forbidden", f"You are not a sitter of account {owner_id}.")
        return owner


def _with(ids: tuple[int, ...], gone: set[int], new: int, most: int, full: str) -> tuple[int, ...]:
    others = [each for each in ids if each not in gone and each != new]
    if len(others) >= most:
        raise ProblemError("too_many_sitters", full)
    return (*others, new)
