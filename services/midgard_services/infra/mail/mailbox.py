"""One player's mail in one world. It is one value, so its limits hold whoever writes at once."""

from collections.abc import Sequence
from typing import Final, Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from midgard_contracts.errors import ProblemError
from midgard_contracts.mail import Mail
from midgard_contracts.views.accounts import AccountEntry

MAX_MESSAGES: Final = 200
MAX_INBOX_BYTES: Final = 192 * 1024
MAX_SENT_BYTES: Final = 64 * 1024
# So that one sender cannot fill an inbox, and shut everybody else out.
MAX_UNREAD_FROM_ONE: Final = 20
MAX_UNREAD_BYTES_FROM_ONE: Final = 32 * 1024
MAX_BLOCKED: Final = 200
MAILS_AN_HOUR: Final = 30
ALLIANCE_MAILS_AN_HOUR: Final = 5
_HOUR_US: Final = 3_600 * 10**6


class Sending(Struct, frozen=True, array_like=True):
    """A mail of the last hour. Its `id` is the time of sending, and `once` finds a retry."""

    id: int
    to_alliance: bool
    once: str


class Mailbox(Struct, frozen=True, omit_defaults=True):
    """The oldest message comes first. Deleting sent mail leaves `sendings`, which set the limit."""

    inbox: tuple[Mail, ...] = ()
    sent: tuple[Mail, ...] = ()
    blocked: tuple[AccountEntry, ...] = ()
    sendings: tuple[Sending, ...] = ()

    def sending(self, mail: Mail, once: str, is_limited: bool) -> Self:
        """Count a mail against the sender's limits, unless it is a retry."""
        recent = [each for each in self.sendings if mail.id - each.id < _HOUR_US]
        if any(each.once == once for each in recent):
            return self
        if is_limited:
            _require_allowance(recent, mail, MAILS_AN_HOUR, "mails")
            if mail.alliance_id:
                to_all = [each for each in recent if each.to_alliance]
                _require_allowance(to_all, mail, ALLIANCE_MAILS_AN_HOUR, "mails to their alliance")
        new = Sending(mail.id, bool(mail.alliance_id), once)
        return replace(self, sendings=(*recent[-MAILS_AN_HOUR:], new))

    def receiving(self, mail: Mail) -> Self:
        """The oldest mail that has been read makes room. Unread mail is never dropped."""
        if _has(self.inbox, mail):
            return self
        if any(each.id == mail.from_id for each in self.blocked):
            raise ProblemError("blocked", "That player has blocked your mail.")
        theirs = [each for each in self.inbox if each.from_id == mail.from_id and not each.read]
        if len(theirs) >= MAX_UNREAD_FROM_ONE or _size(theirs) > MAX_UNREAD_BYTES_FROM_ONE:
            detail = "That player has much unread mail from you. Wait until they have read it."
            raise ProblemError("mailbox_full", detail)
        inbox = _trimmed([*self.inbox, mail], MAX_INBOX_BYTES)
        return replace(self, inbox=inbox)

    def keeping(self, mail: Mail) -> Self:
        """With the sender's own copy."""
        if _has(self.sent, mail):
            return self
        return replace(self, sent=_trimmed([*self.sent, replace(mail, read=True)], MAX_SENT_BYTES))

    def having_read(self, mail_id: int) -> Self:
        self.received(mail_id)
        inbox = (replace(each, read=True) if each.id == mail_id else each for each in self.inbox)
        return replace(self, inbox=tuple(inbox))

    def without(self, mail_id: int) -> Self:
        inbox, sent = (tuple(m for m in f if m.id != mail_id) for f in (self.inbox, self.sent))
        return replace(self, inbox=inbox, sent=sent)

    def blocking(self, player: AccountEntry) -> Self:
        others = self.unblocking(player.id).blocked
        if len(others) >= MAX_BLOCKED:
            detail = f"You have blocked {MAX_BLOCKED} players. Unblock one first."
            raise ProblemError("too_many_blocks", detail)
        return replace(self, blocked=(*others, player))

    def unblocking(self, player: int) -> Self:
        return replace(self, blocked=tuple(each for each in self.blocked if each.id != player))

    def forgetting(self, player: int) -> Self:
        """With no mail from or to a player, and no mention of their name."""
        inbox = tuple(each for each in self.inbox if each.from_id != player)
        sent = tuple(each for each in self.sent if each.to_id != player)
        return replace(self.unblocking(player), inbox=inbox, sent=sent)

    def received(self, mail_id: int) -> Mail:
        for mail in self.inbox:
            if mail.id == mail_id:
                return mail
        raise ProblemError("not_found", f"Your inbox has no mail {mail_id}.")


def _require_allowance(recent: Sequence[Sending], mail: Mail, most: int, what: str) -> None:
    if len(recent) >= most:
        wait_s = (recent[-most].id + _HOUR_US - mail.id) // 10**6 + 1
        detail = f"A player may send {most} {what} an hour. Wait {wait_s} s."
        raise ProblemError("rate_limited", detail, wait_s)


def _has(folder: Sequence[Mail], mail: Mail) -> bool:
    return any((each.id, each.from_id) == (mail.id, mail.from_id) for each in folder)


def _trimmed(folder: list[Mail], most_bytes: int) -> tuple[Mail, ...]:
    size = _size(folder)
    while len(folder) > MAX_MESSAGES or size > most_bytes:
        if (oldest := next((each for each in folder if each.read), None)) is None:
            raise ProblemError("mailbox_full", "That player's inbox is full of unread mail.")
        folder.remove(oldest)
        size -= _size([oldest])
    return tuple(sorted(folder, key=lambda mail: mail.id))


def _size(folder: Sequence[Mail]) -> int:
    return len(msgspec.json.encode(folder))
