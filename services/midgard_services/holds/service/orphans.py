"""Finds holds that have work to do but no host, and gets them one without waiting for a request.

That happens when a hold is new, when the world has ended it, or when its host died while it was
busy.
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

# A host writes to a busy hold's log more often than this, so a longer silence means that it may
# have died.
SILENCE_S: Final = LEAD_S + 2.0
CHECK_S: Final = 1.0

_SERVICE: Final = Viewer(operator=True)


class OrphanFinder:
    """Checks each suspected hold when its time comes. It does no work while no hold is busy."""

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

    async def run(self) -> None:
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
                    if (charter := self._charters.get(hold)) and not await self._ensure_hosted(
                        charter
                    ):
                        self.suspect(hold, CHECK_S)
                if not self._due:
                    self._has_due.clear()
                await asyncio.sleep(CHECK_S)

    async def _follow(self, after: int) -> None:
        async with aclosing(self._logs.follow(after)) as batches:
            async for stretches in batches:
                # Claims have no lines and are ignored. Otherwise each failed attempt to load a hold
                # would cause the next, without end.
                for stretch in stretches:
                    if stretch.lines and stretch.activity == "busy":
                        self.suspect(stretch.hold, SILENCE_S)

    async def _ensure_hosted(self, charter: Charter) -> bool:
        """Get the hold a host if it needs one. Returns False if this should be tried again."""
        try:
            last = await self._logs.last(charter.id)
        except BusError as error:
            return not error.passes
        if last and last.activity in (("over",) if charter.ending else ("over", "standing")):
            return True
        reply = await self._host.answer(_SERVICE, Attend(charter.id))
        if reply.status == HTTPStatus.OK:
            # Check again later, since the new host may die before it has stored anything.
            self._due.setdefault(charter.id, self._now() + SILENCE_S)
        return reply.status != HTTPStatus.SERVICE_UNAVAILABLE
