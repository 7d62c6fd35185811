"""Mail, complaints and announcements. They are stored in NATS KV, never in the logs."""

from collections.abc import Mapping
from typing import Final, NamedTuple

from midgard_contracts.complaints import Complaint
from midgard_contracts.mail import Announcement
from midgard_services.infra.accounts.bucket import Bucket, read_bucket
from midgard_services.infra.bus import Bus
from midgard_services.infra.documents import Documents
from midgard_services.infra.mail.announcements import Announcements
from midgard_services.infra.mail.complaints import Complaints
from midgard_services.infra.mail.mailbox import Mailbox
from midgard_services.infra.mail.mailboxes import Mailboxes

MAIL: Final = "midgard-mail"


class MailStore(NamedTuple):
    """Every key is `KIND.WORLD`, followed by `.PLAYER` for what belongs to one player."""

    mailboxes: Mailboxes
    complaints: Complaints
    announcements: Announcements


async def open_mail(bus: Bus) -> MailStore:
    bucket = await Bucket.open(bus, MAIL)
    return MailStore(
        Mailboxes(Documents(bus, bucket, "mailbox", Mailbox)),
        Complaints(Documents(bus, bucket, "complaints", list[Complaint])),
        Announcements(Documents(bus, bucket, "announcements", list[Announcement])),
    )


async def remove_mail(bus: Bus, world: str) -> None:
    """Remove all of a world's mail, complaints and announcements."""
    bucket = await Bucket.open(bus, MAIL)
    keys = [key async for key, value in read_bucket(bus, MAIL) if value]
    for key in keys:
        if key.split(".")[1] == world:
            await bucket.delete(key)


async def restore_mail(bus: Bus, saved: Mapping[str, bytes], world: str, new_name: str) -> None:
    """Store one world's entries of a backup under the name that it is restored as."""
    bucket = await Bucket.open(bus, MAIL)
    for key, value in saved.items():
        kind, owner, *rest = key.split(".")
        if owner == world:
            await bucket.put(".".join([kind, new_name, *rest]), value)
