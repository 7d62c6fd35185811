"""Delivers mail, and keeps every player's mailbox."""

from collections.abc import Callable, Sequence

from msgspec.structs import asdict, replace

from midgard_contracts.errors import ProblemError
from midgard_contracts.mail import Mail, SentMail
from midgard_services.infra.documents import Documents
from midgard_services.infra.mail.mailbox import Mailbox


class Mailboxes:
    def __init__(self, documents: Documents[Mailbox]) -> None:
        self._documents = documents

    async def of(self, world: str, player: int) -> Mailbox:
        return await self._documents.get(f"{world}.{player}") or Mailbox()

    async def change(self, world: str, player: int, edit: Callable[[Mailbox], Mailbox]) -> Mailbox:
        return await self._documents.change(f"{world}.{player}", lambda box: edit(box or Mailbox()))

    async def send(
        self, world: str, mail: Mail, recipients: Sequence[int], once: str, is_limited: bool
    ) -> SentMail:
        """For an hour, a retry with the same `once` completes the delivery and doubles nothing."""
        own = await self.change(world, mail.from_id, lambda b: b.sending(mail, once, is_limited))
        first = replace(mail, id=next(each.id for each in own.sendings if each.once == once))
        delivered = 0
        for recipient in recipients:
            try:
                await self.change(world, recipient, lambda box: box.receiving(first))
                delivered += 1
            except ProblemError as error:
                if mail.to_id or error.problem.code not in ("blocked", "mailbox_full"):
                    raise
        await self.change(world, mail.from_id, lambda box: box.keeping(first))
        return SentMail(**asdict(first), delivered=delivered)

    async def erase(self, player: int) -> int:
        """Remove a player's mailboxes and all mail from or to them. Return how much mail it was."""
        erased = set()
        for key, box in (await self._documents.scan()).items():
            is_own = key.endswith(f".{player}")
            left = Mailbox() if is_own else box.forgetting(player)
            erased |= {m.id for m in {*box.inbox, *box.sent} - {*left.inbox, *left.sent}}
            if is_own:
                await self._documents.delete(key)
            elif left != box:
                await self._documents.change(key, lambda now: (now or Mailbox()).forgetting(player))
        return len(erased)
