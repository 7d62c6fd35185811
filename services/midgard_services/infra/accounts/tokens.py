"""Bearer tokens. Only their hashes are stored, and every process hears of a revocation at once."""

import asyncio
import secrets
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import aclosing, asynccontextmanager, contextmanager
from typing import Final

import msgspec

from midgard_contracts.errors import ProblemError
from midgard_services.infra.accounts.bucket import Bucket
from midgard_services.infra.accounts.identity import Identity, StaffRole, digest_of
from midgard_services.infra.accounts.sessions import SessionIndex
from midgard_services.infra.bus import Bus, watch_bucket
from midgard_services.infra.concurrency import task_group
from midgard_services.infra.text import fold_name

# Keyed by the token's hash. The broker drops an entry once its token has expired.
PLAYER_TOKENS: Final = "midgard-tokens"
# Keyed by the hash of the holder's name, so that one write replaces an old token with a new one.
STAFF_TOKENS: Final = "midgard-staff"

TOKEN_LIFE_S: Final = 30 * 24 * 3_600
MAX_SESSIONS: Final = 100
BORROWED_LIFE_S: Final = 600
CATCH_UP_S: Final = 10
MAX_CACHED: Final = 100_000
_TOKEN_BYTES: Final = 32

_decode_identity: Final = msgspec.json.Decoder(Identity).decode


class Tokens:
    def __init__(self, players: Bucket, staff: Bucket) -> None:
        self._players = players
        self._staff = staff
        self._cached: OrderedDict[str, Identity] = OrderedDict()
        self._staff_by_key: dict[str, Identity] = {}
        self._staff_by_digest: dict[str, Identity] = {}
        self._sessions = SessionIndex()
        self._revocations = 0
        self._listeners: list[Callable[[str], None]] = []

    def known(self, token: str) -> Identity | None:
        """The holder of a valid token, if this process can tell without asking the broker."""
        return self._known(digest_of(token))

    async def identify(self, token: str) -> Identity:
        return await self.confirm(digest_of(token))

    async def confirm(self, digest: str) -> Identity:
        """The holder of the token with this hash, if it is still valid."""
        if identity := self._known(digest):
            return identity
        revocations = self._revocations
        stored = await self._players.get(digest)
        identity = _decode_identity(stored) if stored else self._staff_by_digest.get(digest)
        if identity is None or identity.expired:
            raise ProblemError(
                "unauthenticated",
                "The token is unknown, expired or revoked. Get a new one from POST /v1/tokens.",
            )
        # Do not cache if a revocation arrived during the read, since it may have been for this
        # token.
        if stored and revocations == self._revocations:
            self._remember(identity)
        return identity

    async def issue(
        self,
        player: int,
        name: str,
        life_s: int = TOKEN_LIFE_S,
        sitter: int = 0,
        under_reset: bool = False,
        device: str = "",
    ) -> tuple[str, Identity]:
        token, expires_s = new_token(), int(time.time()) + life_s
        identity = Identity(
            "player", player, name, expires_s, digest_of(token), sitter, under_reset, device
        )
        await self.store(identity)
        return token, identity

    async def store(self, identity: Identity) -> None:
        """Store a token that expires, or change what one stands for."""
        stored = msgspec.json.encode(identity)
        await self._players.put(identity.digest, stored)
        self._player_changed(identity.digest, stored)

    @asynccontextmanager
    async def borrowed(self, operator: str) -> AsyncIterator[str]:
        """An operator's token for one job of the server's own. It is never shown to anybody."""
        token = new_token()
        expires_s = int(time.time()) + BORROWED_LIFE_S
        identity = Identity("operator", 0, operator, expires_s, digest_of(token))
        await self.store(identity)
        try:
            yield token
        finally:
            await self.revoke(identity)

    def held_for(self, account: int) -> list[Identity]:
        """The tokens that act as an account, and those that it holds as a sitter. Newest first."""
        return self._sessions.of(account)[::-1]

    async def catch_up(self) -> None:
        """Wait until this process has heard of every token that has been stored so far."""
        mark, heard = digest_of(new_token()), asyncio.Event()
        with self.telling(lambda digest: heard.set() if digest == mark else None):
            # The watch delivers in order, so it reaches this mark after all earlier changes.
            await self._players.delete(mark)
            try:
                await asyncio.wait_for(heard.wait(), CATCH_UP_S)
            except TimeoutError:
                detail = "The account's tokens cannot be listed. Ask again shortly."
                raise ProblemError("unavailable", detail, 1) from None

    async def revoke_all_of(self, account: int, but: Identity | None = None) -> int:
        """Return how many tokens were revoked."""
        await self.catch_up()
        kept = but.digest if but else None
        ended = [each for each in self.held_for(account) if each.digest != kept]
        for identity in ended:
            await self.revoke(identity)
        return len(ended)

    async def revoke_surplus(self, newest: Identity) -> None:
        """Keep to `MAX_SESSIONS`. Sitters count apart, so none can push out the owner's tokens."""
        holder = newest.player, newest.sitter
        held = [e for e in self.held_for(newest.player) if (e.player, e.sitter) == holder]
        for identity in held[MAX_SESSIONS:]:
            await self.revoke(identity)

    async def install_operator(self, name: str, token: str) -> None:
        await self.install_staff("operator", name, token)

    async def install_staff(self, role: StaffRole, name: str, token: str) -> None:
        """Make `token` the one token of this name. It lasts until it is replaced or revoked."""
        stored = msgspec.json.encode(Identity(role, 0, name, None, digest_of(token)))
        await self._staff.put(_staff_key(name), stored)
        self._staff_changed(_staff_key(name), stored)

    def staff(self) -> list[Identity]:
        return sorted(self._staff_by_key.values(), key=lambda held: held.name)

    def staff_named(self, name: str) -> Identity | None:
        return self._staff_by_key.get(_staff_key(name))

    async def revoke(self, identity: Identity) -> None:
        if identity.expires_s is not None:
            await self._players.delete(identity.digest)
            self._revoked(identity.digest)
        elif identity.digest in self._staff_by_digest:
            await self._staff.delete(_staff_key(identity.name))
            self._staff_changed(_staff_key(identity.name), None)

    @contextmanager
    def telling(self, on_revoked: Callable[[str], None]) -> Iterator[None]:
        """During the block, call `on_revoked` with the hash of each token that is revoked."""
        self._listeners.append(on_revoked)
        try:
            yield
        finally:
            self._listeners.remove(on_revoked)

    def _known(self, digest: str) -> Identity | None:
        identity = self._cached.get(digest) or self._staff_by_digest.get(digest)
        return None if identity is None or identity.expired else identity

    def _remember(self, identity: Identity) -> None:
        self._cached[identity.digest] = identity
        if len(self._cached) > MAX_CACHED:
            self._cached.popitem(last=False)

    def _player_changed(self, digest: str, stored: bytes | None) -> None:
        if stored is None:
            self._revoked(digest)
        elif self._sessions.put(_decode_identity(stored)):
            self._forget(digest)

    def _staff_changed(self, key: str, stored: bytes | None) -> None:
        old = self._staff_by_key.pop(key, None)
        if stored:
            self._staff_by_key[key] = _decode_identity(stored)
        self._staff_by_digest = {held.digest: held for held in self._staff_by_key.values()}
        if old and old.digest not in self._staff_by_digest:
            self._revoked(old.digest)

    def _revoked(self, digest: str) -> None:
        self._forget(digest)
        self._sessions.remove(digest)
        for on_revoked in self._listeners:
            on_revoked(digest)

    def _forget(self, digest: str) -> None:
        self._revocations += 1
        self._cached.pop(digest, None)


def new_token() -> str:
    return secrets.token_urlsafe(_TOKEN_BYTES)


@asynccontextmanager
async def open_tokens(bus: Bus) -> AsyncIterator[Tokens]:
    """Open the token store, and watch for revocations during the block.

    If a watch fails, the block ends with its error, because a stale cache would accept revoked
    tokens.
    """
    tokens = Tokens(
        await Bucket.open(bus, PLAYER_TOKENS, ttl_s=TOKEN_LIFE_S),
        await Bucket.open(bus, STAFF_TOKENS),
    )
    async with (
        _watching(bus, PLAYER_TOKENS, tokens._player_changed),
        _watching(bus, STAFF_TOKENS, tokens._staff_changed),
    ):
        yield tokens


@asynccontextmanager
async def _watching(
    bus: Bus, bucket: str, changed: Callable[[str, bytes | None], None]
) -> AsyncIterator[None]:
    caught_up = asyncio.Event()

    async def watch() -> None:
        async with aclosing(watch_bucket(bus, bucket)) as changes:
            async for change in changes:
                if change is None:
                    caught_up.set()
                else:
                    changed(*change)

    async with task_group() as tasks:
        watcher = tasks.create_task(watch())
        await caught_up.wait()
        yield
        watcher.cancel()


def _staff_key(name: str) -> str:
    return digest_of(fold_name(name))
