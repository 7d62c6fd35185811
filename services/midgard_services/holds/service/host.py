"""Routes each request to the runner of its hold, and starts runners as they are needed.

Several copies of the service can share a world's holds, and each copy is one host. A hold belongs
to the host that last wrote to its log. Any host may get a request. It forwards the request to that
writer, or takes the hold over if the writer is gone or has unloaded it. Wrongly taking a hold over
is safe, because fencing rejects the old host's next write.
"""

import asyncio
import secrets
from dataclasses import dataclass
from typing import Final

import msgspec
import structlog

from midgard_contracts.errors import Problem, ProblemError, problem
from midgard_contracts.holds.answers import HoldEntry, HoldsQuery, HoldsView
from midgard_contracts.holds.wire import HoldAsk, HoldRequest, host_subject
from midgard_contracts.state.entities import Charter
from midgard_contracts.visibility import Viewer
from midgard_contracts.wire import Reply
from midgard_projections.views.paging import page_of
from midgard_services.holds.service.context import Context
from midgard_services.holds.service.mailbox import Mailbox
from midgard_services.holds.service.runner import Runner
from midgard_services.infra.bus import BusError, FencedError
from midgard_services.infra.bus.heartbeat import trouble_at
from midgard_services.infra.bus.hold_log import Stretch
from midgard_services.infra.replies import reply_with

MAX_HOLDS: Final = 2_000
ANSWER_WAIT_S: Final = 8.0
_ATTEMPTS: Final = 3

_FAILED: Final = problem("failed", "This hold met a fault in the server. Its log says why.")
_decode_request: Final = msgspec.json.Decoder(HoldRequest).decode
_decode_reply: Final = msgspec.json.Decoder(Reply).decode
_encode: Final = msgspec.json.Encoder().encode

logger = structlog.get_logger()


def unavailable(cause: object) -> Problem:
    return problem("unavailable", f"{cause} Ask again, with the same key if it was a command.", 1)


@dataclass
class _Hosted:
    """A hold that runs on this host. `after` is the sequence of the message before its claim."""

    after: int
    mailbox: Mailbox
    task: asyncio.Task[None]


class Host:
    def __init__(self, context: Context, tasks: asyncio.TaskGroup) -> None:
        self.name = secrets.token_hex(8)
        self._context = context
        self._tasks = tasks
        self._hosted: dict[int, _Hosted] = {}

    def wake(self, charter: Charter | None) -> None:
        """Wake the runner of one hold, or every runner if `charter` is None."""
        for hold in [charter.id] if charter else self._hosted:
            if hosted := self._hosted.get(hold):
                hosted.mailbox.wake.set()

    async def take(self, data: bytes) -> bytes:
        """Answer a request for any hold, wherever it runs."""
        request = _decode_request(data)
        return _encode(await self.answer(request.viewer, request.ask))

    async def take_forwarded(self, data: bytes) -> bytes:
        """Answer a request that another host forwarded. An empty reply means "not hosted here"."""
        if not data:
            return b""
        request = _decode_request(data)
        assert not isinstance(request.ask, HoldsQuery)
        try:
            await self._context.follower.catch_up(getattr(request.ask, "min_position", 0))
            hosted = self._hosted.get(request.ask.id)
            return (
                _encode(await hosted.mailbox.post(request.viewer, request.ask)) if hosted else b""
            )
        except FencedError:
            return b""
        except (BusError, ProblemError) as error:
            return _encode(_refusal(error))

    async def answer(self, viewer: Viewer, ask: HoldsQuery | HoldAsk) -> Reply:
        try:
            async with asyncio.timeout(ANSWER_WAIT_S):
                await self._context.follower.catch_up(getattr(ask, "min_position", 0))
                if isinstance(ask, HoldsQuery):
                    return reply_with(self._list(viewer, ask))
                return await self._route(self._charter(viewer, ask.id), viewer, ask)
        except (BusError, ProblemError) as error:
            return _refusal(error)
        except TimeoutError:
            return reply_with(unavailable("The hold did not answer in time."))

    def _charter(self, viewer: Viewer, hold: int) -> Charter:
        # A missing hold and another player's hold get the same answer, so that guessing ids reveals
        # nothing.
        charter = self._context.follower.world.holds.get(hold)
        if charter is None or not _may_see(viewer, charter):
            raise ProblemError("not_found", f"You have no hold {hold}. `GET holds` lists yours.")
        return charter

    def _list(self, viewer: Viewer, query: HoldsQuery) -> HoldsView:
        world = self._context.follower.world
        seen = [each for each in world.holds.values() if _may_see(viewer, each)]
        shown, next_offset, cursor = page_of(seen, lambda charter: (-charter.id,), query)
        entries = [
            HoldEntry(
                each.id, each.player, each.village, each.founded_ms, len(each.paid), each.ending
            )
            for each in shown
        ]
        now_ms = world.time_at(self._context.wall_us())
        return HoldsView(world.epoch, world.position, now_ms, entries, next_offset, cursor)

    async def _route(self, charter: Charter, viewer: Viewer, ask: HoldAsk) -> Reply:
        for _ in range(_ATTEMPTS):
            last = await self._context.logs.last(charter.id)
            is_foreign = last is not None and last.writer != self.name
            if last and is_foreign and (reply := await self._forward(last.writer, viewer, ask)):
                return reply
            hosted = self._hosted.get(charter.id)
            if hosted and last and is_foreign and last.sequence > hosted.after:
                # Another host took the hold from this one and has since gone, so the runner here is
                # out of date.
                hosted.task.cancel()
                await asyncio.wait([hosted.task])
                continue
            try:
                return await (hosted or self._take_over(charter, last)).mailbox.post(viewer, ask)
            except FencedError:
                # Trying again is safe, because an order's key stops it from being applied twice.
                continue
        raise FencedError("The hold is changing hosts.")

    async def _forward(self, host: str, viewer: Viewer, ask: HoldAsk) -> Reply | None:
        bus, subject = self._context.bus, host_subject(self._context.world, host)
        if await trouble_at(bus, subject) is None:
            return None
        answer = await bus.request(subject, _encode(HoldRequest(viewer, ask)), ANSWER_WAIT_S)
        return _decode_reply(answer) if answer else None

    def _take_over(self, charter: Charter, last: Stretch | None) -> _Hosted:
        if len(self._hosted) >= MAX_HOLDS:
            raise BusError(f"This copy of the holds service already has {MAX_HOLDS} holds.")
        mailbox = Mailbox()
        task = self._tasks.create_task(self._run_hold(charter, last, mailbox))
        hosted = self._hosted[charter.id] = _Hosted(last.sequence if last else 0, mailbox, task)
        return hosted

    async def _run_hold(self, charter: Charter, last: Stretch | None, mailbox: Mailbox) -> None:
        structlog.contextvars.bind_contextvars(hold=charter.id)
        why: Exception = FencedError("The hold is changing hosts.")
        try:
            writer = await self._context.logs.claim(charter.id, self.name, last)
            # The last host may have seen more of the world than this one had.
            await self._context.follower.catch_up()
            runner = await Runner.load(self._context, charter, writer)
            logger.info("hold_taken", position=writer.head.position)
            await runner.run(mailbox)
        except (BusError, ProblemError) as error:
            logger.warning("hold_dropped", cause=str(error))
            why = error
        except Exception:
            logger.exception("hold_stopped")
            why = ProblemError(_FAILED.code, _FAILED.detail)
        finally:
            del self._hosted[charter.id]
            for _, _, answer in mailbox.waiting:
                if not answer.done():
                    answer.set_exception(why)


def _may_see(viewer: Viewer, charter: Charter) -> bool:
    return viewer.operator or viewer.player == charter.player


def _refusal(error: BusError | ProblemError) -> Reply:
    return reply_with(error.problem if isinstance(error, ProblemError) else unavailable(error))
