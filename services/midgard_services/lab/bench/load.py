"""Sends moves, flat out or at a steady rate. The server and the bare bus get the same."""

import asyncio
import gc
import time
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager
from functools import partial
from http import HTTPStatus
from typing import Final

import msgspec

from midgard_services.lab.bench.result import BenchError, Figure, at_least, at_most
from midgard_services.lab.bench.wires import Answer, Wire
from midgard_services.lab.bench.workload import Move

IN_FLIGHT: Final = 128
PATIENCE_S: Final = 120
_LEAST_ACCEPTED_PERCENT: Final = 80
_OVERLOADED: Final = (HTTPStatus.ACCEPTED, HTTPStatus.SERVICE_UNAVAILABLE)


class _Outcome(msgspec.Struct, gc=False):
    """A receipt or a problem. With no position, it is not on record."""

    position: int | None = None
    events: list[msgspec.Raw] = []


_decode_outcome: Final = msgspec.json.Decoder(_Outcome).decode


class Load:
    """Its counts add up over its runs.

    `sent_at` has what gave events, by player and position. `told_at` has all answers, by position.
    """

    def __init__(self, wire: Wire, tokens: Mapping[int, str]) -> None:
        self._wire = wire
        self._tokens = tokens
        self.waits_s: list[float] = []
        self.sent_at: dict[tuple[int, int], float] = {}
        self.told_at: dict[int, float] = {}
        self.accepted = self.acknowledged = self.position = 0
        self.elapsed_s = 0.0
        self._fault: BaseException | None = None

    @property
    def per_s(self) -> float:
        return self.acknowledged / self.elapsed_s

    def soundness(self, name: str) -> list[Figure]:
        """What says whether the load's other figures count."""
        percent = round(100 * self.accepted / len(self.waits_s), 1)
        lost = len(self.waits_s) - self.acknowledged
        return [
            Figure(f"{name}_sent", len(self.waits_s), "commands sent"),
            Figure(
                f"{name}_accepted_percent", percent, "% accepted", at_least(_LEAST_ACCEPTED_PERCENT)
            ),
            Figure(f"{name}_unacknowledged", lost, "answered with 202 or 503", at_most(0)),
        ]

    async def flat_out(self, moves: Iterable[Move], seconds: float) -> None:
        """Each sender sends the next move as soon as its last is answered."""
        unsent, until = iter(moves), time.perf_counter() + seconds

        async def send() -> None:
            for move in unsent:
                sent = time.perf_counter()
                self._note(move, sent, await self._wire(move, self._tokens[move.player]))
                if time.perf_counter() >= until:
                    return

        async with self._timing(seconds), asyncio.TaskGroup() as tasks:
            for _ in range(IN_FLIGHT):
                tasks.create_task(send())

    async def steady(self, moves: Iterable[Move], seconds: float, per_s: int) -> None:
        """No move waits for another's answer, and each is timed from when it was due."""
        unanswered: set[asyncio.Future[Answer]] = set()

        def take(move: Move, due: float, answer: asyncio.Future[Answer]) -> None:
            unanswered.discard(answer)
            try:
                self._note(move, due, answer.result())
            except BenchError as error:
                self._fault = error

        async with self._timing(seconds):
            unsent = iter(moves)
            async for due in beats(per_s, seconds):
                if (move := next(unsent, None)) is None:
                    break
                answer = self._wire(move, self._tokens[move.player])
                answer.add_done_callback(partial(take, move, due))
                unanswered.add(answer)
            if unanswered:
                await asyncio.wait(unanswered)
        if self._fault:
            raise self._fault

    def _note(self, move: Move, sent: float, answer: Answer) -> None:
        now = time.perf_counter()
        self.waits_s.append(now - sent)
        outcome = _decode_outcome(answer.body)
        if position := outcome.position:
            self.acknowledged += 1
            self.position, self.told_at[position] = position, now
            self.accepted += answer.status == HTTPStatus.OK
            if outcome.events:
                self.sent_at[move.player, position] = sent
        elif answer.status not in _OVERLOADED:
            raise BenchError(f"A command was turned away: {answer.body.decode()}")

    @asynccontextmanager
    async def _timing(self, seconds: float) -> AsyncIterator[None]:
        # A collection in this process would be taken for the server's latency.
        gc.disable()
        started = time.perf_counter()
        try:
            async with asyncio.timeout(seconds + PATIENCE_S):
                yield
        except TimeoutError:
            raise BenchError(f"A command had no answer in {PATIENCE_S} s.") from None
        finally:
            gc.enable()
        self.elapsed_s += time.perf_counter() - started


async def beats(
    per_s: int, seconds: float, goes_on: Callable[[], bool] = lambda: True
) -> AsyncIterator[float]:
    """Evenly spaced times, each once it has come. A caller that is late gets them at once."""
    started = time.perf_counter()
    for beat in range(max(1, round(per_s * seconds))):
        due = started + beat / per_s
        # The loop's timers count whole milliseconds, and a shorter sleep would spin.
        while (early_s := due - time.perf_counter()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(max(early_s, 0.001))
        if not goes_on():
            return
        yield due
