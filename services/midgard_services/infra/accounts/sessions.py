"""Finds an account's tokens in memory, since the broker keys them by their hashes alone."""

from itertools import takewhile

from midgard_services.infra.accounts.identity import Identity


class SessionIndex:
    def __init__(self) -> None:
        self._by_digest: dict[str, Identity] = {}
        self._by_account: dict[int, dict[str, None]] = {}

    def of(self, account: int) -> list[Identity]:
        """In the order in which they were issued."""
        held = (self._by_digest[digest] for digest in self._by_account.get(account, ()))
        return [each for each in held if not each.expired]

    def put(self, identity: Identity) -> bool:
        """Return whether it changes a token that was known."""
        # The broker drops an expired token without telling anybody.
        for oldest in list(takewhile(lambda each: each.expired, self._by_digest.values())):
            self.remove(oldest.digest)
        known = self._by_digest.get(identity.digest, identity)
        self._by_digest[identity.digest] = identity
        for account in _accounts_of(identity):
            self._by_account.setdefault(account, {})[identity.digest] = None
        return known != identity

    def remove(self, digest: str) -> None:
        if identity := self._by_digest.pop(digest, None):
            for account in _accounts_of(identity):
                del self._by_account[account][digest]
                if not self._by_account[account]:
                    del self._by_account[account]


def _accounts_of(identity: Identity) -> set[int]:
    return {identity.player, identity.sitter} - {0}
