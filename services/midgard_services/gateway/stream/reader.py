"""One open stream's place in a hub: who reads, and the frames that wait for them."""

import asyncio
from collections import deque

from midgard_contracts.errors import Problem, problem
from midgard_services.gateway.http.corking import MAX_HELD_BYTES
from midgard_services.gateway.stream.subscription import EVERYTHING
from midgard_services.infra.accounts import Identity


class Reader:
    """It takes the frames from the position `first` on. `ended` says why it must close."""

    def __init__(self, identity: Identity, first: int, max_unsent_bytes: int) -> None:
        self.identity = identity
        self.first = first
        self.subscription = EVERYTHING
        self.ended: asyncio.Future[Problem] = asyncio.get_running_loop().create_future()
        self._max_unsent_bytes = max_unsent_bytes
        self._unsent: deque[bytes] = deque()
        self._unsent_bytes = 0
        self._woken = asyncio.Event()

    def offer(self, position: int, frame: bytes) -> None:
        self.keep(position, frame)
        self.wake()

    def keep(self, position: int, frame: bytes) -> None:
        """To be sent once it is woken. It never waits, so no reader can hold up another."""
        if position < self.first or self.ended.done():
            return
        if self._unsent_bytes >= self._max_unsent_bytes:
            detail = "Frames were read too slowly. Connect again with the last cursor as `after`."
            self.end(problem("slow_reader", detail))
            return
        self._unsent_bytes += len(frame)
        self._unsent.append(frame)

    def wake(self) -> None:
        if self._unsent:
            self._woken.set()

    def end(self, why: Problem) -> None:
        if not self.ended.done():
            self._unsent.clear()
            self.ended.set_result(why)

    async def next_frames(self) -> bytes:
        while not self._unsent:
            self._woken.clear()
            await self._woken.wait()
        if self._unsent_bytes > MAX_HELD_BYTES:
            frames = self._unsent.popleft()
        else:
            frames = b"".join(self._unsent)
            self._unsent.clear()
        self._unsent_bytes -= len(frames)
        return frames
