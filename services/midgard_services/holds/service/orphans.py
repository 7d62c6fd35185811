"""Finds the holds that have work to do and no host to do it, so that none waits for its owner.

Such a hold is new, or has been ended by the world, or its host died while it was busy.
"""

import asyncio
from contextlib import aclosing
from http import HTTPStatus
from typing import Final

from midgard_contracts.holds.wire import Attend
from midgard_contracts.state.entities import Charter
from midgard_contracts.visibility import Viewer
from midgard_services.holds.service.context import Context
from midgard_services.holds.service.host import Host
from midgard_services.holds.service.runner import LEAD_S
from midgard_services.infra.bus import BusError
from midgard_services.infra.concurrency import task_group

# A busy hold's host writes more often than this.
SILENCE_S: Final = LEAD_S + 2.0
CHECK_S: Final = 1.0

_SERVICE: Final = Viewer(operator=True)


class OrphanFinder:
    """While no hold is busy, it sleeps."""

    def __init__(self, context: Context, host: Host) -> None:
        self._logs = context.logs
        self._charters = context.follower.world.holds
        self._host = host
        self._now = asyncio.get_running_loop().time
        self._due: dict[int, float] = {}
        self._has_due = asyncio.Event()

    def suspect(self, hold: int, wait_s: float = 0.0) -> None:
        self._due[hold] = self._now() + wait_s
        self._has_due.set()

    async def keep(self) -> None:
        last = await self._logs.last()
        for known in self._charters.values():
            if known.ending not in ("won", "lost"):
                self.suspect(known.id)
        async with task_group() as tasks:
            tasks.create_task(self._follow(last.sequence if last else 0))
            while True:
                await self._has_due.wait()
                for hold in [hold for hold, due in self._due.items() if due <= self._now()]:
                    del self._due[hold]
                    if (charter := self._charters.get(hold)) and not await self._see_to(charter):
                        self.suspect(hold, CHECK_S)
                if not self._due:
                    self._has_due.clear()
                await asyncio.sleep(CHECK_S)

    async def _follow(self, after: int) -> None:
        async with aclosing(self._logs.follow(after)) as batches:
            async for stretches in batches:
                # A claim is passed over, or a hold that cannot be loaded would be tried for ever.
                for stretch in stretches:
                    if stretch.lines and stretch.activity == "busy":
                        self.suspect(stretch.hold, SILENCE_S)

    async def _see_to(self, charter: Charter) -> bool:
        """Whether there is no need to try again."""
        try:
            last = await self._logs.last(charter.id)
        except BusError as error:
            return not error.passes
        if last and last.activity in (("over",) if charter.ending else ("over", "standing")):
            return True
        reply = await self._host.answer(_SERVICE, Attend(charter.id))
        if reply.status == HTTPStatus.OK:
            # Its host may die before it has stored anything.
            self._due.setdefault(charter.id, self._now() + SILENCE_S)
        return reply.status != HTTPStatus.SERVICE_UNAVAILABLE
