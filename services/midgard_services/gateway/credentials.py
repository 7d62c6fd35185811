"""Signing up, logging in and out, recovering an account, and stream tickets."""

from typing import Final

from midgard_contracts.accounts import Recovery
from midgard_contracts.decoding import Strict
from midgard_contracts.views import Login, SignUp, Ticket, Token
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import (
    DONE,
    Answer,
    Call,
    answer_with_secret,
    header,
    rfc3339,
)
from midgard_services.gateway.visits import device_cookie, device_of, new_device
from midgard_services.infra.accounts import Account, Identity
from midgard_services.infra.codes import new_code

_SIGN_UP: Final = Strict[SignUp](SignUp, "invalid_request")
_MAX_AGENT_LENGTH: Final = 200
_RECOVERY: Final = Strict[Recovery](Recovery, "invalid_request")
_LOGIN: Final = Strict[Login](Login, "invalid_request")


async def sign_up(gateway: Gateway, call: Call) -> Answer:
    form, code = _SIGN_UP.decode(call.body), new_code()
    gateway.throttle.sign_up(call.scope)
    account = await gateway.accounts.create(form.name, form.password, code)
    return await _new_session(gateway, call, account, code)


async def log_in(gateway: Gateway, call: Call) -> Answer:
    form = _LOGIN.decode(call.body)
    gateway.throttle.login(call.scope)
    return await _new_session(
        gateway, call, await gateway.accounts.log_in(form.name, form.password)
    )


async def recover_account(gateway: Gateway, call: Call) -> Answer:
    form = _RECOVERY.decode(call.body)
    gateway.throttle.login(call.scope)
    account, code = await gateway.security.recover(form.name, form.recovery_code, form.password)
    return await _new_session(gateway, call, account, code)


async def log_out(gateway: Gateway, call: Call) -> Answer:
    await gateway.tokens.revoke(call.caller)
    return DONE


async def issue_ticket(gateway: Gateway, call: Call) -> Answer:
    gateway.throttle.ticket(call.caller)
    ticket, expires_s = await gateway.tickets.issue(call.world, call.caller)
    return answer_with_secret(Ticket(ticket, rfc3339(expires_s)))


def token_answer(token: str, identity: Identity, recovery_code: str | None = None) -> Answer:
    assert identity.expires_s is not None
    expires_at, marked = rfc3339(identity.expires_s), identity.under_reset
    return answer_with_secret(
        Token(token, expires_at, identity.player, identity.name, recovery_code, marked)
    )


async def _new_session(
    gateway: Gateway, call: Call, account: Account, recovery_code: str | None = None
) -> Answer:
    agent = (header(call.scope, b"user-agent") or "")[:_MAX_AGENT_LENGTH]
    token, identity = await gateway.security.open_session(account, agent)
    # A new cookie is noted too, or the first account on a device would not be linked to it.
    device = device_of(call.scope) or new_device()
    gateway.visits.note(account.id, call.scope, device)
    answer = token_answer(token, identity, recovery_code)
    return answer.with_header(b"set-cookie", device_cookie(device))
