"""Naming and dismissing sitters, and getting a token to play for somebody else."""

from typing import Final

from midgard_contracts.accounts import NewSitter
from midgard_contracts.decoding import Strict
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.credentials import token_answer
from midgard_services.gateway.exchange import DONE, Answer, Call, answer_with_secret
from midgard_services.gateway.hosting.accounts import account_view, confirmed_account

_NEW_SITTER: Final = Strict[NewSitter](NewSitter, "invalid_request")


async def appoint_sitter(gateway: Gateway, call: Call) -> Answer:
    form = _NEW_SITTER.decode(call.body)
    owner = await confirmed_account(gateway, call, form.password)
    owner = await gateway.sitters.appoint(owner, form.name)
    return answer_with_secret(await account_view(gateway, owner))


async def dismiss_sitter(gateway: Gateway, call: Call) -> Answer:
    gateway.throttle.account(call.caller)
    await gateway.sitters.dismiss(call.caller.player, call.query.id)
    return DONE


async def stop_sitting(gateway: Gateway, call: Call) -> Answer:
    gateway.throttle.account(call.caller)
    await gateway.sitters.dismiss(call.query.id, call.caller.player)
    return DONE


async def log_in_as_sitter(gateway: Gateway, call: Call) -> Answer:
    gateway.throttle.account(call.caller)
    return token_answer(*await gateway.sitters.open_session(call.caller, call.query.id))
