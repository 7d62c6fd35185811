"""Shows staff which accounts share an address or a device."""

from collections import defaultdict
from typing import Final

from midgard_contracts.accounts import Shared, SharedView, Sharer
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import Answer, Call, answer_with_secret, rfc3339
from midgard_services.infra.accounts.sightings import Seen

MAX_LISTED: Final = 50


async def read_shared(gateway: Gateway, call: Call) -> Answer:
    gateway.throttle.account(call.caller)
    by_digest: dict[str, list[Seen]] = defaultdict(list)
    for seen in await gateway.sightings.find():
        by_digest[seen.digest].append(seen)
    groups = [
        group
        for group in by_digest.values()
        if len(group) > 1 and call.query.player in (None, *(each.account for each in group))
    ]
    groups.sort(key=lambda group: (group[0].kind != "device", -len(group), group[0].digest))
    shared = [await _shown(gateway, group) for group in groups[: call.query.limit]]
    return answer_with_secret(SharedView(shared))


async def _shown(gateway: Gateway, group: list[Seen]) -> Shared:
    latest = sorted(group, key=lambda seen: (-seen.at_s, seen.account))[:MAX_LISTED]
    accounts = [
        Sharer(account.id, account.name, rfc3339(seen.at_s))
        for seen in latest
        if (account := await gateway.accounts.with_id(seen.account))
    ]
    return Shared(group[0].kind, group[0].label, len(group), accounts)
