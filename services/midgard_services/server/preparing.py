"""Creates every stream and bucket in advance, so that no service needs permission to do so."""

import os
from functools import partial

from midgard_contracts.records import Order
from midgard_services.infra.accounts import open_accounts, open_tickets, open_tokens
from midgard_services.infra.accounts.sightings import open_sightings
from midgard_services.infra.bus import Bus, bus_errors, connect, with_retries
from midgard_services.infra.bus.hold_log import HoldLogs
from midgard_services.infra.bus.snapshots import open_snapshots
from midgard_services.infra.chat.board import open_board
from midgard_services.infra.chat.rooms import Rooms
from midgard_services.infra.mail import open_mail
from midgard_services.infra.rounds import open_rounds
from midgard_services.infra.transparency.keys import open_log_keys
from midgard_services.infra.transparency.signed_sizes import open_signed_sizes
from midgard_services.infra.worlds import create_world, watch_worlds
from midgard_services.server.first_world import first_world
from midgard_services.server.settings import FIRST_OPERATOR, OPERATOR_TOKEN_VARIABLE


async def prepare_url(url: str, named: str | None, creation: Order) -> tuple[str | None, bool]:
    """Prepare the broker's first world, with the operator's token taken from the environment.

    Return that world, if there is one, and whether it is new.
    """
    async with connect(url, "prepare") as bus:
        world, token = await first_world(bus, named), os.environ.get(OPERATOR_TOKEN_VARIABLE)
        return world, await prepare_broker(bus, world, creation, token)


async def prepare_broker(
    bus: Bus, world: str | None, creation: Order, operator_token: str | None
) -> bool:
    """Create whatever is missing and change nothing else. Return whether the world is new."""
    await open_accounts(bus)
    await open_tickets(bus)
    async with open_tokens(bus) as tokens:
        if operator_token:
            await with_retries(partial(tokens.install_operator, FIRST_OPERATOR, operator_token))
    await with_retries(partial(_create_snapshot_store, bus))
    await open_board(bus)
    await open_sightings(bus)
    await open_mail(bus)
    await open_rounds(bus)
    await open_signed_sizes(bus)
    if world is None:
        return False
    await HoldLogs(bus, world).create()
    is_new = await with_retries(partial(create_world, bus, world, creation))
    async with watch_worlds(bus) as worlds:
        card, names = worlds.get(world), [each.name for each in worlds.cards()]
    keys = await open_log_keys(bus)
    for name in names:
        await with_retries(partial(keys.of, name))
    if card and card.ruleset.alliances:
        await with_retries(partial(Rooms(bus, world).open, card.ruleset.alliances))
    return is_new


async def _create_snapshot_store(bus: Bus) -> None:
    with bus_errors("create the snapshot store"):
        await open_snapshots(bus)
