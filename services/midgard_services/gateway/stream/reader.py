"""One open stream's place in a hub: who reads, and the frames that wait for them."""

import asyncio
from collections import deque

from midgard_contracts.errors import Problem, problem
from midgard_services.accounts import Identity


class Reader:
    """It takes the frames from the position `first` on. `ended` says why it must close."""

    def __init__(self, identity: Identity, first: int, max_unsent_bytes: int) -> None:
        self.identity = identity
        self.first = first
        self.ended: asyncio.Future[Problem] = asyncio.get_running_loop().create_future()
        self._room = max_unsent_bytes
        self._unsent: deque[str] = deque()
        self._arrived = asyncio.Event()

    def offer(self, position: int, frame: str) -> None:
        """Never waits, so that no reader can hold up another."""
        if position < self.first or self.ended.done():
            return
        if self._room <= 0:
            detail = "Frames were read too slowly. Connect again with the last cursor as `after`."
            self.end(problem("slow_reader", detail))
            return
        self._room -= len(frame)
        self._unsent.append(frame)
        self._arrived.set()

    def end(self, why: Problem) -> None:
        if not self.ended.done():
            self._unsent.clear()
            self.ended.set_result(why)

    async def next_frame(self) -> str:
        while not self._unsent:
            self._arrived.clear()
            await self._arrived.wait()
        frame = self._unsent.popleft()
        self._room += len(frame)
        return frame
