"""Commands over NATS, one a request, as fast as a whole server acknowledges them."""

import asyncio
import time
from collections.abc import Sequence
from http import HTTPStatus
from typing import Final

import msgspec
import uvloop

from midgard_contracts.commands.admin import MAX_SPEED, PauseWorld, ResumeWorld, SetSpeed
from midgard_contracts.values import MINUTE_MS
from midgard_contracts.wire import Reply, Request, commands_subject
from midgard_services.bench.result import BenchError, Figure, percentile
from midgard_services.bench.stage import WORLD, Stage, open_stage
from midgard_services.bench.workload import Move, Workload
from midgard_services.concurrency import task_group

IN_FLIGHT: Final = 128

_STEER_S: Final = 0.1
_HORIZON_S: Final = 0.5
# A command that comes late is seldom refused, and one that comes early often is.
_LEAD_MS: Final = 30 * MINUTE_MS

_encode: Final = msgspec.json.Encoder().encode
_decode_reply: Final = msgspec.json.Decoder(Reply).decode


def measure_commands(workload: Workload) -> list[Figure]:
    return uvloop.run(_measure(workload))


async def _measure(workload: Workload) -> list[Figure]:
    async with open_stage(workload) as stage:
        await stage.enact(ResumeWorld())
        load = _Load(stage, workload.script)
        elapsed_s = await load.run(workload.seconds)
        ended = time.perf_counter()
        await stage.enact(PauseWorld())
        catch_up_s = time.perf_counter() - ended
    waits_ms, count = load.waits_ms, len(load.waits_ms)
    return [
        Figure("commands_per_s", round(count / elapsed_s), "acknowledged a second"),
        Figure("commands_p50_ms", round(percentile(waits_ms, 50), 1), "ms latency, p50"),
        Figure("commands_p99_ms", round(percentile(waits_ms, 99), 1), "ms latency, p99"),
        Figure("commands_in_flight", IN_FLIGHT, "in flight at once"),
        Figure("commands_acknowledged", count, "acknowledged in all"),
        Figure("commands_elapsed_ms", round(1_000 * elapsed_s), "ms from first to last"),
        Figure("commands_accepted_percent", round(100 * load.accepted / count, 1), "% accepted"),
        Figure("commands_catch_up_ms", round(1_000 * catch_up_s), "ms until views show the last"),
    ]


class _Load:
    """Each of its senders sends the script's next command as soon as its last is answered."""

    def __init__(self, stage: Stage, script: Sequence[Move]) -> None:
        self._stage = stage
        self._script = script
        self._unsent = iter(script)
        self.waits_ms: list[float] = []
        self.accepted = 0

    async def run(self, seconds: float) -> float:
        """Send for this long, or to the script's end. Gives the seconds to the last answer."""
        started = time.perf_counter()
        async with task_group() as tasks:
            steering = tasks.create_task(self._steer())
            senders = [tasks.create_task(self._send(started + seconds)) for _ in range(IN_FLIGHT)]
            await asyncio.wait(senders)
            elapsed_s = time.perf_counter() - started
            steering.cancel()
        return elapsed_s

    async def _send(self, until: float) -> None:
        bus, tokens = self._stage.bus, self._stage.tokens
        for move in self._unsent:
            request = _encode(Request(tokens[move.player], msgspec.Raw(move.body), move.key))
            sent = time.perf_counter()
            reply = _decode_reply(await bus.request(commands_subject(WORLD, move.service), request))
            answered = time.perf_counter()
            if reply.status == HTTPStatus.OK:
                self.accepted += 1
            elif "position" not in msgspec.json.decode(reply.body):
                raise BenchError(f"A command was not acknowledged: {bytes(reply.body).decode()}")
            self.waits_ms.append(1_000 * (answered - sent))
            if answered >= until:
                return

    async def _steer(self) -> None:
        """Keep game time abreast of the script, so that goods grow and armies land as they did."""
        script, speed = self._script, 1.0
        counted, then = 0, time.perf_counter()
        while True:
            thousandths = round(1_000 * min(max(speed, 1), MAX_SPEED))
            set_ms = (await self._stage.operator.send(SetSpeed(thousandths))).at_ms
            await asyncio.sleep(_STEER_S)
            now_ms = set_ms + _STEER_S * thousandths
            done, now = len(self.waits_ms), time.perf_counter()
            ahead = done + IN_FLIGHT + round((done - counted) / (now - then) * _HORIZON_S)
            aim_ms = script[min(ahead, len(script) - 1)].at_ms + _LEAD_MS
            speed = (aim_ms - now_ms) / (1_000 * _HORIZON_S)
            counted, then = done, now
