"""Accounts: a public name, a password, and an id that is the player's id in every world."""

import secrets
from typing import Final

import msgspec

from midgard_contracts.decoding import quoted
from midgard_contracts.errors import ProblemError
from midgard_services.infra.accounts.bucket import Bucket
from midgard_services.infra.accounts.identity import digest_of
from midgard_services.infra.accounts.passwords import Passwords
from midgard_services.infra.bus import Bus, open_bucket
from midgard_services.infra.text import clean_text, fold_name

# The bucket has two kinds of key. `name.HASH` holds an account. `id.ID` holds the key of that
# account's name, or ERASED once the account is erased. An `id.ID` key is never deleted, so no id is
# given out twice.
ACCOUNTS: Final = "midgard-accounts"
ID_PREFIX: Final = "id."
ERASED: Final = b"erased"

IDS: Final = range(100_000_000, 1_000_000_000)
_MAX_DRAWS: Final = 20


class Account(msgspec.Struct, frozen=True, omit_defaults=True):
    """An account with no `password_hash`, such as a bot's, cannot log in."""

    id: int
    name: str
    password_hash: str | None = None


class Accounts:
    def __init__(self, bucket: Bucket) -> None:
        self._bucket = bucket
        self._passwords = Passwords()

    async def create(self, name: str, password: str) -> Account:
        name = _clean_name(name)
        if await self.named(name):
            raise _taken(name)
        password_hash = await self._passwords.hash(password)
        for _ in range(_MAX_DRAWS):
            account = Account(secrets.choice(IDS), name, password_hash)
            if await self._bucket.create(_id_key(account.id), _name_key(name).encode()):
                return await self._store(account)
        raise ProblemError("unavailable", "No free account id was found. Ask again.", 1)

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
        return await self._store(Account(account_id, name))

    async def log_in(self, name: str, password: str) -> Account:
        # This is quicker for an unknown name. That leaks nothing, because sign-up already reveals
        # which names exist.
        account = await self.named(_clean_name(name))
        stored_hash = account.password_hash if account else None
        if account and stored_hash and await self._passwords.matches(password, stored_hash):
            return account
        raise ProblemError("unauthenticated", "The name or the password is wrong.")

    async def named(self, name: str) -> Account | None:
        stored = await self._bucket.get(_name_key(name))
        return msgspec.json.decode(stored, type=Account) if stored else None

    async def with_id(self, account_id: int) -> Account | None:
        name_key = await self._bucket.get(_id_key(account_id))
        stored = await self._bucket.get(name_key.decode()) if name_key else None
        account = msgspec.json.decode(stored, type=Account) if stored else None
        # If two people sign up under one name at once, each reserves an id but only one gets the
        # name. The other id then points to an account that is not its own.
        return account if account and account.id == account_id else None

    async def set_password(self, account: Account, password: str | None) -> None:
        """Replace the password. With None, the account can no longer log in."""
        password_hash = None if password is None else await self._passwords.hash(password)
        changed = Account(account.id, account.name, password_hash)
        await self._bucket.put(_name_key(account.name), msgspec.json.encode(changed))

    async def erase(self, account_id: int) -> None:
        """Delete an account. Its name can be used again, but its id cannot."""
        if account := await self.with_id(account_id):
            await self._bucket.delete(_name_key(account.name))
        await self._bucket.put(_id_key(account_id), ERASED)

    async def adopt(self, account: Account) -> bool:
        """Add a restored account, and change no existing one. Return False if its name is taken."""
        id_key, owner = _id_key(account.id), _name_key(account.name).encode()
        if not await self._bucket.create(id_key, owner) and await self._bucket.get(id_key) != owner:
            return True
        if await self._bucket.create(_name_key(account.name), msgspec.json.encode(account)):
            return True
        return await self.with_id(account.id) is not None

    async def reserve(self, account_id: int) -> None:
        """Keep an erased account's id from being drawn again."""
        await self._bucket.create(_id_key(account_id), ERASED)

    async def _store(self, account: Account) -> Account:
        if not await self._bucket.create(_name_key(account.name), msgspec.json.encode(account)):
            raise _taken(account.name)
        return account


async def open_accounts(bus: Bus) -> Accounts:
    return Accounts(Bucket(await open_bucket(bus, ACCOUNTS)))


def _clean_name(name: str) -> str:
    return clean_text(name, "name", code="invalid_request")


def _name_key(name: str) -> str:
    return f"name.{digest_of(fold_name(name))}"


def _id_key(account_id: int) -> str:
    return f"{ID_PREFIX}{account_id}"


def _taken(name: str) -> ProblemError:
    return ProblemError("name_taken", f"The name {quoted(name)} is taken. Choose another.")
