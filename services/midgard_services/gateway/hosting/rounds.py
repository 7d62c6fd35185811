"""The default world, invitation codes, and a look at a ruleset before it is activated."""

import asyncio
from typing import Final

import msgspec

from midgard_contracts import views
from midgard_contracts.commands.admin import SetInvitations
from midgard_contracts.decoding import Strict, quoted
from midgard_contracts.errors import ProblemError
from midgard_contracts.rounds import (
    DefaultWorld,
    Invitations,
    NewInvitations,
    RulesetDraft,
    RulesetPreview,
)
from midgard_contracts.ruleset.differences import differences
from midgard_contracts.ruleset.files import RulesetError, parse_ruleset
from midgard_services.gateway import viewing
from midgard_services.gateway.commands import send_command
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import DONE, Answer, Call, answer_with, answer_with_secret
from midgard_services.gateway.relay import read_view
from midgard_services.infra.codes import code_hash, new_code

_DEFAULT_WORLD: Final = Strict[DefaultWorld](DefaultWorld, "invalid_request")
_NEW_INVITATIONS: Final = Strict[NewInvitations](NewInvitations, "invalid_request")
_DRAFT: Final = Strict[RulesetDraft](RulesetDraft, "invalid_request")


async def dump_default_map(gateway: Gateway, call: Call) -> Answer:
    gateway.throttle.view(call.scope, None)
    if (world := await viewing.default_world(gateway)) is None:
        raise ProblemError("not_found", "This server has no world now.")
    dump = msgspec.structs.replace(call, world=world, query=views.MapDumpQuery())
    return await viewing.show_text(gateway, dump)


async def set_default_world(gateway: Gateway, call: Call) -> Answer:
    world = _DEFAULT_WORLD.decode(call.body).world
    if gateway.worlds.get(world) is None:
        raise ProblemError("not_found", f"There is no world {quoted(world)}.")
    await gateway.rounds.set_default(world)
    return DONE


async def make_invitations(gateway: Gateway, call: Call) -> Answer:
    form = _NEW_INVITATIONS.decode(call.body)
    codes = [new_code() for _ in range(form.count)]
    command = SetInvitations(tuple(map(code_hash, codes)), form.uses)
    receipt = await send_command(gateway.bus, call.token, call.world, command)
    return answer_with_secret(Invitations(codes, receipt.position))


async def preview_ruleset(gateway: Gateway, call: Call) -> Answer:
    text = _DRAFT.decode(call.body).text
    query = views.RulesetQuery(min_position=await gateway.hubs.head(call.world))
    now = (await read_view(gateway.bus, call.world, call.viewer, query, views.RulesetView)).ruleset
    try:
        new = await asyncio.to_thread(parse_ruleset, text, now)
    except RulesetError as error:
        raise ProblemError("invalid_request", f"The ruleset cannot be used: {error}") from None
    return answer_with(RulesetPreview(differences(now, new), new))
