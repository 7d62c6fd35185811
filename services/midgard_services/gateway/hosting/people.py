"""Who writes and to whom, as of a world's very last record, so that a mute holds at once."""

from midgard_contracts import views
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import Call, rfc3339
from midgard_services.gateway.relay import read_view
from midgard_services.infra.wall_clock import system_wall_us


async def sender_of(gateway: Gateway, call: Call) -> views.PlayerView:
    query = views.PlayerQuery(min_position=await gateway.hubs.head(call.world))
    return await read_view(gateway.bus, call.world, call.viewer, query, views.PlayerView)


async def profile_of(
    gateway: Gateway, call: Call, player: int, since: views.View
) -> views.ProfileView:
    query = views.ProfileQuery(player, min_position=since.position)
    return await read_view(gateway.bus, call.world, call.viewer, query, views.ProfileView)


def stamp_now() -> tuple[int, str]:
    """An id and a time for a new message. Microseconds sort, and outlast a restore."""
    now_us = system_wall_us()
    return now_us, rfc3339(now_us // 10**6)
