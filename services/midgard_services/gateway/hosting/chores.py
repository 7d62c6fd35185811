"""What falls due without a request. Any number of gateways may do it, since each step is safe to
repeat."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Final

import structlog

from midgard_contracts.commands.admin import ErasePlayer
from midgard_contracts.errors import ProblemError
from midgard_services.game.genesis import SYSTEM
from midgard_services.gateway.commands import send_command
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.hosting.results import results_of
from midgard_services.infra.bus import BusError
from midgard_services.infra.concurrency import task_group
from midgard_services.infra.erasure import erase_account

RESULTS_EVERY_S: Final = 2.0
DELETIONS_EVERY_S: Final = 600.0
_REASON: Final = "The player asked for their account to be deleted."

logger = structlog.get_logger()


async def do_chores(gateway: Gateway) -> None:
    """Runs until cancelled."""
    async with task_group() as tasks:
        tasks.create_task(gateway.visits.store())
        tasks.create_task(_repeat(RESULTS_EVERY_S, partial(_keep_results, gateway)))
        tasks.create_task(_repeat(DELETIONS_EVERY_S, partial(_delete_due_accounts, gateway)))


async def _repeat(every_s: float, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        await asyncio.sleep(every_s)
        try:
            await chore()
        except (ProblemError, BusError) as error:
            logger.warning("chore_put_off", cause=str(error))
        except Exception:
            logger.exception("chore_failed")


async def _keep_results(gateway: Gateway) -> None:
    for card in gateway.worlds.cards():
        try:
            await results_of(gateway, card.name)
        except ProblemError as error:
            # `/readyz` tells of a world whose projector is away. The others must not wait for it.
            logger.debug("results_not_taken", world=card.name, cause=error.problem.detail)


async def _delete_due_accounts(gateway: Gateway) -> None:
    for account in await gateway.accounts.everyone():
        if account.deletes_s and account.deletes_s <= time.time():
            worlds = [card.name for card in gateway.worlds.cards()]
            async with gateway.tokens.borrowed(SYSTEM) as token:
                send = partial(send_command, gateway.bus, token)
                order = ErasePlayer(account.id, reason=_REASON)
                await erase_account(gateway.bus, gateway.tokens, order, worlds, send)
            logger.info("account_deleted", account=account.id)
