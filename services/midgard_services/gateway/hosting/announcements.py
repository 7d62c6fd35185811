"""What staff tell all the players of a world."""

from typing import Final

from midgard_contracts.decoding import Strict
from midgard_contracts.mail import Announcement, AnnouncementsView, NewAnnouncement
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import DONE, Answer, Call, answer_with
from midgard_services.gateway.hosting.people import stamp_now
from midgard_services.infra.text import clean_paragraphs

_NEW: Final = Strict[NewAnnouncement](NewAnnouncement, "invalid_request")


async def read_announcements(gateway: Gateway, call: Call) -> Answer:
    return answer_with(AnnouncementsView(await gateway.mail.announcements.of(call.world)))


async def announce(gateway: Gateway, call: Call) -> Answer:
    text = clean_paragraphs(_NEW.decode(call.body).text, "text")
    new_id, sent_at = stamp_now()
    new = Announcement(new_id, call.caller.name, text, sent_at)
    return answer_with(await gateway.mail.announcements.post(call.world, new))


async def take_down_announcement(gateway: Gateway, call: Call) -> Answer:
    await gateway.mail.announcements.take_down(call.world, call.query.id)
    return DONE
