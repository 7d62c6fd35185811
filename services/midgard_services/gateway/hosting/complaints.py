"""Players report a player, a name or a message, and staff work through what they report."""

from typing import Final

from midgard_contracts import alliance_views, views
from midgard_contracts.complaints import Complaint, ComplaintsView, NewComplaint, Resolution
from midgard_contracts.decoding import Strict
from midgard_contracts.errors import ProblemError
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import Answer, Call, answer_with_secret
from midgard_services.gateway.hosting.people import profile_of, sender_of, stamp_now
from midgard_services.gateway.relay import read_view
from midgard_services.infra.chat import Rooms, open_board
from midgard_services.infra.text import clean_paragraphs

MAX_EVIDENCE_LENGTH: Final = 5_000

_NEW: Final = Strict[NewComplaint](NewComplaint, "invalid_request")
_RESOLUTION: Final = Strict[Resolution](Resolution, "invalid_request")


async def complain(gateway: Gateway, call: Call) -> Answer:
    """A banned or muted player may complain too."""
    form = _NEW.decode(call.body)
    if (form.about in ("mail", "chat")) != (form.message is not None):
        detail = "Give `message` with a complaint about `mail` or `chat`, and with no other."
        raise ProblemError("invalid_request", detail)
    text = clean_paragraphs(form.text, "text")
    gateway.throttle.account(call.caller)
    me = await sender_of(gateway, call)
    other = await profile_of(gateway, call, form.player, me)
    evidence = (await _evidence(gateway, call, form, me, other))[:MAX_EVIDENCE_LENGTH]
    new_id, sent_at = stamp_now()
    new = Complaint(
        new_id, me.id, me.name, other.id, other.name, form.about, text, evidence, sent_at
    )
    return answer_with_secret(await gateway.mail.complaints.file(call.world, new))


async def read_complaints(gateway: Gateway, call: Call) -> Answer:
    store, query, caller = gateway.mail.complaints, call.query, call.caller
    if caller.role == "player":
        caller.require_owner("This route")
        found = await store.by(call.world, caller.player)
    else:
        caller.require("moderator", "This route")
        found = await store.in_world(call.world)
    wanted = [
        each
        for each in found
        if each.id > query.after and query.status in ("all", "closed" if each.closed_by else "open")
    ]
    page = wanted[: query.limit]
    more = page[-1].id if len(wanted) > len(page) else None
    return answer_with_secret(ComplaintsView(page, sum(not c.closed_by for c in found), more))


async def close_complaint(gateway: Gateway, call: Call) -> Answer:
    text = clean_paragraphs(_RESOLUTION.decode(call.body).text, "text")
    closed = await gateway.mail.complaints.close(call.world, call.query.id, call.caller.name, text)
    return answer_with_secret(closed)


async def _evidence(
    gateway: Gateway, call: Call, form: NewComplaint, me: views.PlayerView, other: views.ProfileView
) -> str:
    match form.about:
        case "mail":
            box = await gateway.mail.mailboxes.of(call.world, me.id)
            found = [(m.id, m.from_id, f"{m.subject}\n\n{m.text}") for m in box.inbox]
        case "chat":
            found = await _said_in_alliance(gateway, call, me)
        case "name":
            return await _names_of(gateway, call, other)
        case "player":
            return ""
    if texts := [text for *source, text in found if source == [form.message, other.id]]:
        return "\n\n".join(texts)
    detail = f"You can read no {form.about} message {form.message} from that player."
    raise ProblemError("not_found", detail)


async def _said_in_alliance(
    gateway: Gateway, call: Call, me: views.PlayerView
) -> list[tuple[int, int, str]]:
    if me.alliance_id is None:
        return []
    query = alliance_views.SeatQuery(me.alliance_id, min_position=me.position)
    seat = await read_view(gateway.bus, call.world, call.viewer, query, alliance_views.SeatView)
    said = await Rooms(gateway.bus, call.world).history(seat.room)
    said += await (await open_board(gateway.bus)).notices(seat.room)
    return [(each.id, each.player_id, each.text) for each in said]


async def _names_of(gateway: Gateway, call: Call, player: views.ProfileView) -> str:
    lines = [f"Player: {player.name}"]
    if player.alliance_id:
        query, shape = alliance_views.AllianceQuery(player.alliance_id), alliance_views.AllianceView
        page = await read_view(gateway.bus, call.world, call.viewer, query, shape)
        lines.append(f"Alliance {page.id}: [{page.tag}] {page.name}")
    return "\n".join([*lines, *(f"Village {each.id}: {each.name}" for each in player.villages)])
