"""Accounts: a public name, a password, and an id that is the player's id in every world."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Final

import msgspec

from midgard_contracts.decoding import quoted
from midgard_contracts.errors import ProblemError
from midgard_contracts.views.accounts import MAX_NAME_LENGTH
from midgard_services.infra.accounts.bucket import Bucket, read_bucket
from midgard_services.infra.accounts.identity import digest_of
from midgard_services.infra.accounts.lookalikes import Lookalikes, keys_of
from midgard_services.infra.accounts.passwords import Passwords
from midgard_services.infra.bus import Bus
from midgard_services.infra.codes import code_hash
from midgard_services.infra.names import clean_name, require_unreserved
from midgard_services.infra.text import clean_text, fold_name

# `name.HASH` holds an account. `id.ID` holds the key of that account's name, or ERASED once the
# account is erased. An `id.ID` key is never deleted, so no id is given out twice. The index of
# look-alike names is in this bucket too.
ACCOUNTS: Final = "midgard-accounts"
NAME_PREFIX: Final = "name."
ID_PREFIX: Final = "id."
ERASED: Final = b"erased"

IDS: Final = range(100_000_000, 1_000_000_000)
_MAX_DRAWS: Final = 20


class Account(msgspec.Struct, frozen=True, omit_defaults=True):
    """An account with no `password_hash`, such as a bot's, cannot log in.

    `sitters` decides who may play for it. `sitting_for` only finds the accounts that may list it.
    """

    id: int
    name: str
    password_hash: str | None = None
    recovery_hash: str | None = None
    under_reset: bool = False
    sitters: tuple[int, ...] = ()
    sitting_for: tuple[int, ...] = ()
    deletes_s: int | None = None


_decode: Final = msgspec.json.Decoder(Account).decode


class Accounts:
    def __init__(self, bus: Bus, bucket: Bucket, reserved_names: Sequence[str]) -> None:
        self.passwords = Passwords()
        self._bus = bus
        self._bucket = bucket
        self._reserved_names = reserved_names
        self._lookalikes = Lookalikes(bucket, self.with_id)

    async def create(self, name: str, password: str, recovery_code: str = "") -> Account:
        name = self._new_name(name)
        if await self.named(name) or await self._lookalikes.are_taken(name):
            raise _taken(name)
        password_hash = await self.passwords.hash(password)
        recovery_hash = code_hash(recovery_code) if recovery_code else None
        for _ in range(_MAX_DRAWS):
            account = Account(secrets.choice(IDS), name, password_hash, recovery_hash)
            if await self._bucket.create(_id_key(account.id), _name_key(name).encode()):
                await self._store(account)
                if await self._lookalikes.claim(name, account.id):
                    return account
                await self.erase(account.id)  # Its twin signed up at the same moment.
                raise _taken(name)
        raise ProblemError("unavailable", "No free account id was found. Ask again.", 1)

    async def index_names(self) -> None:
        """Add the names that the look-alike index lacks, such as those stored by release 1."""
        stored = {key: value async for key, value in read_bucket(self._bus, ACCOUNTS) if value}
        for account in accounts_in(stored):
            if not all(key in stored for key in keys_of(account.name)):
                await self._lookalikes.claim(account.name, account.id)

    async def everyone(self) -> list[Account]:
        return accounts_in(
            {key: value async for key, value in read_bucket(self._bus, ACCOUNTS) if value}
        )

    async def ensure(self, account_id: int, name: str) -> Account:
        """The account with this id and name. If it is new, it is made with no password."""
        name = _clean_name(name)
        if account := await self.named(name):
            if account.id != account_id:
                raise _taken(name)
            return account
        id_key, owner = _id_key(account_id), _name_key(name).encode()
        if not await self._bucket.create(id_key, owner) and await self._bucket.get(id_key) != owner:
            raise ProblemError("id_taken", f"Another account has the id {account_id}.")
        account = await self._store(Account(account_id, name))
        await self._lookalikes.claim(name, account_id)
        return account

    async def log_in(self, name: str, password: str) -> Account:
        # This is quicker for an unknown name. That leaks nothing, because sign-up already reveals
        # which names exist.
        account = await self.named(_clean_name(name))
        stored_hash = account.password_hash if account else None
        if account and stored_hash and await self.passwords.matches(password, stored_hash):
            return account
        raise ProblemError("unauthenticated", "The name or the password is wrong.")

    async def named(self, name: str) -> Account | None:
        stored = await self._bucket.get(_name_key(name))
        return _decode(stored) if stored else None

    async def with_id(self, account_id: int) -> Account | None:
        name_key = await self._bucket.get(_id_key(account_id))
        stored = await self._bucket.get(name_key.decode()) if name_key else None
        account = _decode(stored) if stored else None
        # If two people sign up under one name at once, each reserves an id but only one gets the
        # name. The other id then points to an account that is not its own.
        return account if account and account.id == account_id else None

    async def change(self, account: Account, edit: Callable[[Account], Account]) -> Account:
        """Store `edit` of the account as it is now, atomically. It may be called more than once."""
        changed = account

        def encoded(stored: bytes | None) -> bytes:
            nonlocal changed
            if not stored or (now := _decode(stored)).id != account.id:
                raise ProblemError("not_found", "The account no longer exists.")
            changed = edit(now)
            return msgspec.json.encode(changed)

        await self._bucket.change(_name_key(account.name), encoded)
        return changed

    async def erase(self, account_id: int) -> None:
        """Delete an account. Its name can be used again, but its id cannot."""
        if account := await self.with_id(account_id):
            await self._lookalikes.release(account.name, account_id)
            await self._bucket.delete(_name_key(account.name))
        await self._bucket.put(_id_key(account_id), ERASED)

    async def adopt(self, account: Account) -> bool:
        """Add a restored account, and change no existing one. Return False if its name is taken."""
        id_key, owner = _id_key(account.id), _name_key(account.name).encode()
        if not await self._bucket.create(id_key, owner) and await self._bucket.get(id_key) != owner:
            return True
        if await self._bucket.create(_name_key(account.name), msgspec.json.encode(account)):
            await self._lookalikes.claim(account.name, account.id)
            return True
        return await self.with_id(account.id) is not None

    async def reserve(self, account_id: int) -> None:
        """Keep an erased account's id from being drawn again."""
        await self._bucket.create(_id_key(account_id), ERASED)

    def _new_name(self, given: str) -> str:
        name = clean_name(given, "name", "invalid_request")
        if len(name) > MAX_NAME_LENGTH:
            detail = f"`name` has {len(name)} characters in normal form C, and may have"
            raise ProblemError("invalid_request", f"{detail} {MAX_NAME_LENGTH}. Shorten it.")
        require_unreserved(name, self._reserved_names)
        return name

    async def _store(self, account: Account) -> Account:
        if not await self._bucket.create(_name_key(account.name), msgspec.json.encode(account)):
            raise _taken(account.name)
        return account


async def open_accounts(bus: Bus, reserved_names: Sequence[str] = ()) -> Accounts:
    """Nobody can sign up under one of `reserved_names`, or a name that looks like it."""
    return Accounts(bus, await Bucket.open(bus, ACCOUNTS), reserved_names)


def accounts_in(entries: Mapping[str, bytes]) -> list[Account]:
    """The accounts among the bucket's entries."""
    return [_decode(value) for key, value in entries.items() if key.startswith(NAME_PREFIX)]


def _clean_name(name: str) -> str:
    return clean_text(name, "name", code="invalid_request")


def _name_key(name: str) -> str:
    return NAME_PREFIX + digest_of(fold_name(name))


def _id_key(account_id: int) -> str:
    return f"{ID_PREFIX}{account_id}"


def _taken(name: str) -> ProblemError:
    detail = f"The name {quoted(name)} is taken, or looks like one that is. Choose another."
    return ProblemError("name_taken", detail)
