"""Decides whether a starting server makes a world, and which one it is ready with."""

from functools import partial

import structlog

from midgard_contracts.records import Order
from midgard_services.infra.bus import Bus, with_retries
from midgard_services.infra.rounds import FIRST_WORLD, open_rounds
from midgard_services.infra.worlds import create_world, watch_worlds

logger = structlog.get_logger()


async def open_world(bus: Bus, named: str | None, creation: Order) -> str | None:
    """Like `first_world`, and make that world if it is new."""
    if world := await first_world(bus, named):
        is_new = await with_retries(partial(create_world, bus, world, creation))
        logger.info("world_created" if is_new else "world_resumed", world=world)
    return world


async def first_world(bus: Bus, named: str | None) -> str | None:
    """The `named` world, or else the default one, or `main` on a broker that has never had any.

    It is None if every world has been retired.
    """
    rounds = await open_rounds(bus)
    async with watch_worlds(bus) as worlds:
        names = [card.name for card in worlds.cards()]
    retired = {name for name, each in (await rounds.results.scan()).items() if each.retired}
    if named in retired.difference(names):
        logger.warning("world_retired", world=named, cure="Make the next with `admin create`.")
        named = None
    return named or await rounds.default_of(names) or (None if retired else FIRST_WORLD)
