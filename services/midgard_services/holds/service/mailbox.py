"""The queue of requests for one hold."""

import asyncio
from collections import deque
from typing import Final

from midgard_contracts.errors import ProblemError
from midgard_contracts.holds.wire import HoldAsk
from midgard_contracts.visibility import Viewer
from midgard_contracts.wire import Reply

MAX_WAITING: Final = 256


class Mailbox:
    """`wake` wakes the runner. It is set by a new request, and when the world changes."""

    def __init__(self) -> None:
        self.wake = asyncio.Event()
        self.waiting: deque[tuple[Viewer, HoldAsk, asyncio.Future[Reply]]] = deque()

    def post(self, viewer: Viewer, ask: HoldAsk) -> asyncio.Future[Reply]:
        if len(self.waiting) >= MAX_WAITING:
            raise ProblemError("unavailable", "This hold has too many requests waiting.", 1)
        answer = asyncio.get_running_loop().create_future()
        self.waiting.append((viewer, ask, answer))
        self.wake.set()
        return answer
