"""Gathers all that the server keeps about one account, for its owner to download."""

from typing import Final

from midgard_contracts import views
from midgard_contracts.accounts import AccountData, Sighting, WorldData
from midgard_contracts.errors import ProblemError
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import Answer, Call, answer_with_secret, rfc3339
from midgard_services.gateway.hosting.accounts import account_view, own_account, sessions_of
from midgard_services.gateway.relay import read_view
from midgard_services.infra.chat.erasure import said_by

_FILE: Final = 'attachment; filename="midgard-account.json"'


async def download_account(gateway: Gateway, call: Call) -> Answer:
    gateway.throttle.download(call.caller)
    account = await own_account(gateway, call)
    worlds = [await _in_world(gateway, call, card.name) for card in gateway.worlds.cards()]
    data = AccountData(
        await account_view(gateway, account),
        sessions_of(gateway, call.caller),
        [
            Sighting(each.kind, each.label, rfc3339(each.at_s))
            for each in await gateway.sightings.find(account.id)
        ],
        [each for each in worlds if each],
    )
    return answer_with_secret(data).with_header(b"content-disposition", _FILE)


async def _in_world(gateway: Gateway, call: Call, world: str) -> WorldData | None:
    bus, viewer, player = gateway.bus, call.viewer, call.caller.player
    try:
        me = await read_view(bus, world, viewer, views.PlayerQuery(), views.PlayerView)
    except ProblemError as error:
        if error.problem.code == "not_found":
            return None
        raise
    everything = views.VillagesQuery(limit=views.MAX_PAGE)
    villages = await read_view(bus, world, viewer, everything, views.VillagesView)
    newest = views.ReportsQuery(limit=views.MAX_PAGE)
    reports = await read_view(bus, world, viewer, newest, views.ReportsView)
    box, said = await gateway.mail.mailboxes.of(world, player), await said_by(bus, world, player)
    return WorldData(
        world=world,
        player=me,
        villages=villages.villages,
        reports=reports.reports,
        mail_received=list(box.inbox),
        mail_sent=list(box.sent),
        blocked=list(box.blocked),
        chat=list(dict.fromkeys(message for each in said.values() for message in each)),
        complaints=await gateway.mail.complaints.by(world, player),
    )
