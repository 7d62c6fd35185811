"""The connections, caches and limiters that the gateway's handlers share."""

from dataclasses import dataclass

from midgard_services.gateway.activity import Activity
from midgard_services.gateway.stream.hubs import Hubs
from midgard_services.gateway.throttle import Throttle
from midgard_services.infra.accounts import Accounts, Tickets, Tokens
from midgard_services.infra.bus import Bus
from midgard_services.infra.limits import WindowLimiter
from midgard_services.infra.worlds import Worlds


@dataclass(frozen=True)
class Gateway:
    bus: Bus
    worlds: Worlds
    accounts: Accounts
    tokens: Tokens
    tickets: Tickets
    throttle: Throttle
    activity: Activity
    hubs: Hubs
    chat_limiter: WindowLimiter
