"""The connections, caches and limiters that the gateway's handlers share."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass

from midgard_services.gateway.activity import Activity
from midgard_services.gateway.settings import GatewaySettings
from midgard_services.gateway.stream.hubs import Hubs
from midgard_services.gateway.throttle import Throttle
from midgard_services.gateway.visits import Visits
from midgard_services.infra.accounts import (
    Accounts,
    Tickets,
    Tokens,
    open_accounts,
    open_tickets,
    open_tokens,
)
from midgard_services.infra.accounts.security import Security
from midgard_services.infra.accounts.sightings import Sightings, open_sightings
from midgard_services.infra.accounts.sitters import Sitters
from midgard_services.infra.bus import Bus
from midgard_services.infra.limits import WindowLimiter
from midgard_services.infra.mail import MailStore, open_mail
from midgard_services.infra.rounds import Rounds, open_rounds
from midgard_services.infra.worlds import Worlds, watch_worlds


@dataclass(frozen=True)
class Gateway:
    settings: GatewaySettings
    bus: Bus
    worlds: Worlds
    accounts: Accounts
    tokens: Tokens
    tickets: Tickets
    security: Security
    sitters: Sitters
    sightings: Sightings
    visits: Visits
    mail: MailStore
    rounds: Rounds
    throttle: Throttle
    activity: Activity
    hubs: Hubs
    chat_limiter: WindowLimiter


@asynccontextmanager
async def open_gateway(bus: Bus, settings: GatewaySettings) -> AsyncIterator[Gateway]:
    accounts = await open_accounts(bus, settings.reserved_names)
    await accounts.index_names()
    sightings = await open_sightings(bus)
    async with (
        watch_worlds(bus) as worlds,
        open_tokens(bus) as tokens,
        aclosing(Activity(bus)) as activity,
        aclosing(Hubs(bus, worlds, settings)) as hubs,
    ):
        with tokens.telling(hubs.end_token):
            yield Gateway(
                settings=settings,
                bus=bus,
                worlds=worlds,
                accounts=accounts,
                tokens=tokens,
                tickets=await open_tickets(bus),
                security=Security(accounts, tokens),
                sitters=Sitters(accounts, tokens),
                sightings=sightings,
                visits=Visits(sightings),
                mail=await open_mail(bus),
                rounds=await open_rounds(bus),
                throttle=Throttle(settings.rate_limit),
                activity=activity,
                hubs=hubs,
                chat_limiter=WindowLimiter(window_s=60),
            )
