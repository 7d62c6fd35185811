"""The client's methods for mail and complaints, which go to no world's log."""

import secrets

from midgard_contracts.client.line import Line
from midgard_contracts.client.reading import read
from midgard_contracts.complaints import Complaint, NewComplaint, Topic
from midgard_contracts.mail import NewMail, SentMail


class Messaging:
    _line: Line
    _path: str

    async def send_mail(
        self, subject: str, text: str, *, to: int | None = None, alliance: int | None = None
    ) -> SentMail:
        """Write to the player `to`, or to all of one's own `alliance`."""
        mail, key = NewMail(subject, text, to, alliance), secrets.token_hex(16)
        return read(await self._line.ask("POST", f"{self._path}/mail", mail, key=key), SentMail)

    async def mark_mail_read(self, mail: int) -> None:
        await self._line.ask("PUT", f"{self._path}/mail/{mail}/read")

    async def delete_mail(self, mail: int) -> None:
        await self._line.ask("DELETE", f"{self._path}/mail/{mail}")

    async def block(self, player: int) -> None:
        """Take no more mail from a player."""
        await self._line.ask("PUT", f"{self._path}/blocks/{player}")

    async def unblock(self, player: int) -> None:
        await self._line.ask("DELETE", f"{self._path}/blocks/{player}")

    async def complain(
        self, player: int, about: Topic, text: str = "", *, message: int | None = None
    ) -> Complaint:
        """Report a player, their names or one `message` of theirs to staff."""
        form = NewComplaint(player, about, text, message)
        return read(await self._line.ask("POST", f"{self._path}/complaints", form), Complaint)
