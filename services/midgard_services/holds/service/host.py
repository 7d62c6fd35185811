"""One copy of the service, for one world. Copies share the holds, and the logs say who has which.

A request goes to any copy. That one passes it to the last writer of the hold's log, or takes the
hold over if that writer is gone or has let it go. A wrong guess costs a handover and nothing else:
the fence decides.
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
class _Kept:
    """A hold that is kept here. Its claim follows the message `after`."""

    after: int
    mailbox: Mailbox
    task: asyncio.Task[None]


class Host:
    def __init__(self, context: Context, tasks: asyncio.TaskGroup) -> None:
        self.name = secrets.token_hex(8)
        self._context = context
        self._tasks = tasks
        self._kept: dict[int, _Kept] = {}

    def wake(self, charter: Charter | None) -> None:
        """One hold's warden, or with None them all."""
        for hold in [charter.id] if charter else self._kept:
            if kept := self._kept.get(hold):
                kept.mailbox.news.set()

    async def take(self, data: bytes) -> bytes:
        """A request for any hold."""
        request = _decode_request(data)
        return _encode(await self.answer(request.viewer, request.ask))

    async def take_own(self, data: bytes) -> bytes:
        """A request from another copy. Nothing in answer says that the hold is not kept here."""
        if not data:
            return b""
        request = _decode_request(data)
        assert not isinstance(request.ask, HoldsQuery)
        try:
            await self._context.follower.catch_up(getattr(request.ask, "min_position", 0))
            kept = self._kept.get(request.ask.id)
            return _encode(await kept.mailbox.post(request.viewer, request.ask)) if kept else b""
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
        # One answer for both, or guessing ids would give away other players' holds.
        charter = self._context.follower.world.holds.get(hold)
        if charter is None or not _sees(viewer, charter):
            raise ProblemError("not_found", f"You have no hold {hold}. `GET holds` lists yours.")
        return charter

    def _list(self, viewer: Viewer, query: HoldsQuery) -> HoldsView:
        world, end = self._context.follower.world, query.offset + query.limit
        seen = [each for each in world.holds.values() if _sees(viewer, each)]
        seen.sort(key=lambda charter: -charter.id)
        entries = [
            HoldEntry(
                each.id, each.player, each.village, each.founded_ms, len(each.paid), each.ending
            )
            for each in seen[query.offset : end]
        ]
        now_ms = world.time_at(self._context.wall_us())
        next_offset = end if end < len(seen) else None
        return HoldsView(world.epoch, world.position, now_ms, entries, next_offset)

    async def _route(self, charter: Charter, viewer: Viewer, ask: HoldAsk) -> Reply:
        for _ in range(_ATTEMPTS):
            last = await self._context.logs.last(charter.id)
            is_foreign = last is not None and last.writer != self.name
            if last and is_foreign and (reply := await self._pass_on(last.writer, viewer, ask)):
                return reply
            kept = self._kept.get(charter.id)
            if kept and last and is_foreign and last.sequence > kept.after:
                kept.task.cancel()  # it was taken from here, and the taker has gone since
                await asyncio.wait([kept.task])
                continue
            try:
                return await (kept or self._take_over(charter, last)).mailbox.post(viewer, ask)
            except FencedError:
                continue  # an order's key keeps it from being obeyed twice
        raise FencedError("The hold is changing hosts.")

    async def _pass_on(self, host: str, viewer: Viewer, ask: HoldAsk) -> Reply | None:
        bus, subject = self._context.bus, host_subject(self._context.world, host)
        if await trouble_at(bus, subject) is None:
            return None
        answer = await bus.request(subject, _encode(HoldRequest(viewer, ask)), ANSWER_WAIT_S)
        return _decode_reply(answer) if answer else None

    def _take_over(self, charter: Charter, last: Stretch | None) -> _Kept:
        if len(self._kept) >= MAX_HOLDS:
            raise BusError(f"This copy of the holds service already has {MAX_HOLDS} holds.")
        mailbox = Mailbox()
        task = self._tasks.create_task(self._keep(charter, last, mailbox))
        kept = self._kept[charter.id] = _Kept(last.sequence if last else 0, mailbox, task)
        return kept

    async def _keep(self, charter: Charter, last: Stretch | None, mailbox: Mailbox) -> None:
        structlog.contextvars.bind_contextvars(hold=charter.id)
        why: Exception = FencedError("The hold is changing hosts.")
        try:
            writer = await self._context.logs.claim(charter.id, self.name, last)
            # The last host may have seen more of the world than this one had.
            await self._context.follower.catch_up()
            runner = await Runner.load(self._context, charter, writer)
            logger.info("hold_taken", position=writer.head.position)
            await runner.keep(mailbox)
        except (BusError, ProblemError) as error:
            logger.warning("hold_dropped", cause=str(error))
            why = error
        except Exception:
            logger.exception("hold_stopped")
            why = ProblemError(_FAILED.code, _FAILED.detail)
        finally:
            del self._kept[charter.id]
            for _, _, answer in mailbox.waiting:
                if not answer.done():
                    answer.set_exception(why)


def _sees(viewer: Viewer, charter: Charter) -> bool:
    return viewer.operator or viewer.player == charter.player


def _refusal(error: BusError | ProblemError) -> Reply:
    return reply_with(error.problem if isinstance(error, ProblemError) else unavailable(error))
