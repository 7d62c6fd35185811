"""A log position that only grows, which tasks can wait for."""

import asyncio


class Progress:
    def __init__(self, position: int) -> None:
        self.position = position
        self._waiting: dict[asyncio.Future[None], int] = {}

    def advance(self, position: int) -> None:
        self.position = position
        for waiter in [waiter for waiter, wanted in self._waiting.items() if wanted <= position]:
            del self._waiting[waiter]
            if not waiter.done():
                waiter.set_result(None)

    async def reach(self, position: int) -> None:
        if position <= self.position:
            return
        waiter = asyncio.get_running_loop().create_future()
        self._waiting[waiter] = position
        try:
            await waiter
        finally:
            self._waiting.pop(waiter, None)
