"""Looking after one's own account: its password, sessions, sitters, data and deletion.

Times that end in `_at` are RFC 3339, in UTC.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from midgard_contracts.chat import Message
from midgard_contracts.complaints import Complaint
from midgard_contracts.mail import Mail
from midgard_contracts.values import Id
from midgard_contracts.views import PlayerView, Report, VillageView
from midgard_contracts.views.accounts import AccountEntry, KnownName, KnownPassword, NewPassword

SightingKind = Literal["address", "device"]


class AccountView(AccountEntry, frozen=True):
    """`sitters` may play for this account, and it may play for those in `sitting_for`.

    It is `under_reset` from when staff set its password until the player chooses a new one.
    """

    has_recovery_code: bool
    under_reset: bool
    sitters: list[AccountEntry]
    sitting_for: list[AccountEntry]
    deletes_at: str | None


class PasswordChange(Struct, frozen=True, forbid_unknown_fields=True):
    old: KnownPassword
    new: NewPassword


class Confirmation(Struct, frozen=True, forbid_unknown_fields=True):
    """The account's password, since a token alone may have been left in a browser."""

    password: KnownPassword


class Recovery(Struct, frozen=True, forbid_unknown_fields=True):
    """`password` is the new one."""

    name: KnownName
    recovery_code: Annotated[str, Meta(max_length=100)]
    password: NewPassword


class RecoveryCode(Struct, frozen=True):
    """It replaces any earlier code, and is never shown again."""

    recovery_code: str


class Session(Struct, frozen=True):
    """One token. `device` is the `User-Agent` that asked for it."""

    id: str
    device: str
    expires_at: str
    current: bool
    sitter_id: int | None


class SessionsView(Struct, frozen=True):
    """Newest first. The tokens of the account's sitters are listed too."""

    sessions: list[Session]


class SessionQuery(Struct, frozen=True):
    id: Annotated[str, Meta(max_length=64)]


class NewSitter(Struct, frozen=True, forbid_unknown_fields=True):
    """`name` is the sitter's, and `password` is that of the account which they will play for."""

    name: KnownName
    password: KnownPassword


class AccountQuery(Struct, frozen=True):
    id: Id


class Sighting(Struct, frozen=True):
    """An address or a device that the account has used. `label` is the start of its keyed hash."""

    kind: SightingKind
    label: str
    seen_at: str


class WorldData(Struct, frozen=True):
    """`reports` are the newest 1,000, and `chat` is what the player has said themselves."""

    world: str
    player: PlayerView
    villages: list[VillageView]
    reports: list[Report]
    mail_received: list[Mail]
    mail_sent: list[Mail]
    blocked: list[AccountEntry]
    chat: list[Message]
    complaints: list[Complaint]


class AccountData(Struct, frozen=True):
    """What the server keeps about an account, but for the hashes of its secrets."""

    account: AccountView
    sessions: list[Session]
    sightings: list[Sighting]
    worlds: list[WorldData]


class Sharer(AccountEntry, frozen=True):
    seen_at: str


class Shared(Struct, frozen=True):
    """Accounts that have used one address or one device. A household does that too."""

    kind: SightingKind
    label: str
    count: int
    accounts: list[Sharer]


class SharedView(Struct, frozen=True):
    """Devices come first, and then the largest groups. Each lists at most 50 of its accounts."""

    shared: list[Shared]


class SharedQuery(Struct, frozen=True):
    """With a `player`, only the groups that they are in."""

    player: Id | None = None
    limit: Annotated[int, Meta(ge=1, le=200)] = 50
