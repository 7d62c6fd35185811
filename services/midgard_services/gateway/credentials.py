"""Signing up, logging in and out, and stream tickets."""

from http import HTTPStatus
from typing import Final

from midgard_contracts.decoding import Strict
from midgard_contracts.views import Login, SignUp, Ticket, Token
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import Answer, Call, answer_with_secret, rfc3339
from midgard_services.infra.accounts import Account

_SIGN_UP: Final = Strict[SignUp](SignUp, "invalid_request")
_LOGIN: Final = Strict[Login](Login, "invalid_request")


async def sign_up(gateway: Gateway, call: Call) -> Answer:
    form = _SIGN_UP.decode(call.body)
    gateway.throttle.sign_up(call.scope)
    return await _new_token(gateway, await gateway.accounts.create(form.name, form.password))


async def log_in(gateway: Gateway, call: Call) -> Answer:
    form = _LOGIN.decode(call.body)
    gateway.throttle.login(call.scope)
    return await _new_token(gateway, await gateway.accounts.log_in(form.name, form.password))


async def log_out(gateway: Gateway, call: Call) -> Answer:
    await gateway.tokens.revoke(call.caller)
    return Answer(HTTPStatus.NO_CONTENT)


async def issue_ticket(gateway: Gateway, call: Call) -> Answer:
    gateway.throttle.ticket(call.caller)
    ticket, expires_s = await gateway.tickets.issue(call.world, call.caller)
    return answer_with_secret(Ticket(ticket, rfc3339(expires_s)))


async def _new_token(gateway: Gateway, account: Account) -> Answer:
    token, identity = await gateway.tokens.issue(account.id, account.name)
    assert identity.expires_s is not None
    return answer_with_secret(Token(token, rfc3339(identity.expires_s), account.id, account.name))
