"""Sending, reading and deleting mail, and blocking its senders."""

import secrets
from collections.abc import Callable
from hashlib import sha256
from typing import Final

import msgspec

from midgard_contracts import alliance_views, views
from midgard_contracts.decoding import Strict
from midgard_contracts.errors import ProblemError
from midgard_contracts.mail import Mail, MailView, NewMail
from midgard_contracts.views.accounts import AccountEntry
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import DONE, Answer, Call, answer_with_secret, header
from midgard_services.gateway.hosting.people import profile_of, sender_of, stamp_now
from midgard_services.gateway.relay import read_view
from midgard_services.infra.mail.mailbox import Mailbox
from midgard_services.infra.text import clean_paragraphs, clean_text

_NEW_MAIL: Final = Strict[NewMail](NewMail, "invalid_request")


async def send_mail(gateway: Gateway, call: Call) -> Answer:
    form = _NEW_MAIL.decode(call.body)
    subject = clean_text(form.subject, "subject", "invalid_request")
    text = clean_paragraphs(form.text, "text")
    gateway.throttle.account(call.caller)
    me = await sender_of(gateway, call)
    if me.ban or me.mute:
        code = "banned" if me.ban else "muted"
        raise ProblemError(code, f"You are {code}, and cannot send mail. `me` has the reason.")
    to_name, recipients = await _recipients(gateway, call, form, me)
    mail_id, sent_at = stamp_now()
    mail = Mail(mail_id, me.id, me.name, form.to, form.alliance, to_name, subject, text, sent_at)
    key = header(call.scope, b"idempotency-key") or secrets.token_hex()
    once = sha256(msgspec.json.encode((key, form))).hexdigest()[:32]
    is_limited = gateway.settings.rate_limit
    sent = await gateway.mail.mailboxes.send(call.world, mail, recipients, once, is_limited)
    return answer_with_secret(sent)


async def read_mail(gateway: Gateway, call: Call) -> Answer:
    box, query = await gateway.mail.mailboxes.of(call.world, call.caller.player), call.query
    folder = reversed(box.inbox if query.folder == "inbox" else box.sent)
    older = [each for each in folder if not query.after or each.id < query.after]
    page = older[: query.limit]
    unread = sum(not each.read for each in box.inbox)
    more = page[-1].id if len(older) > len(page) else None
    return answer_with_secret(MailView(page, unread, list(box.blocked), more))


async def mark_mail_read(gateway: Gateway, call: Call) -> Answer:
    return await _edit(gateway, call, lambda box: box.having_read(call.query.id))


async def delete_mail(gateway: Gateway, call: Call) -> Answer:
    return await _edit(gateway, call, lambda box: box.without(call.query.id))


async def block_player(gateway: Gateway, call: Call) -> Answer:
    other = await profile_of(gateway, call, call.query.id, await sender_of(gateway, call))
    if other.id == call.caller.player:
        raise ProblemError("invalid_request", "`id` is your own. Name another player.")
    return await _edit(gateway, call, lambda box: box.blocking(AccountEntry(other.id, other.name)))


async def unblock_player(gateway: Gateway, call: Call) -> Answer:
    return await _edit(gateway, call, lambda box: box.unblocking(call.query.id))


async def _edit(gateway: Gateway, call: Call, edit: Callable[[Mailbox], Mailbox]) -> Answer:
    gateway.throttle.account(call.caller)
    await gateway.mail.mailboxes.change(call.world, call.caller.player, edit)
    return DONE


async def _recipients(
    gateway: Gateway, call: Call, form: NewMail, me: views.PlayerView
) -> tuple[str, list[int]]:
    """The addressee's name, and the players who get a copy."""
    if form.to and not form.alliance:
        if form.to == me.id:
            raise ProblemError("invalid_request", "`to` is your own id. Name another player.")
        other = await profile_of(gateway, call, form.to, me)
        if await gateway.accounts.with_id(other.id) is None:
            raise ProblemError("not_found", f"Player {other.id} no longer has an account.")
        return other.name, [other.id]
    if form.to or not form.alliance:
        raise ProblemError("invalid_request", "Give exactly one of `to` and `alliance`.")
    if form.alliance != me.alliance_id:
        raise ProblemError("forbidden", "Only its members can write to a whole alliance.")
    query = alliance_views.AllianceQuery(form.alliance, min_position=me.position)
    page = await read_view(gateway.bus, call.world, call.viewer, query, alliance_views.AllianceView)
    return page.name, [each.id for each in page.members if each.id != me.id]
