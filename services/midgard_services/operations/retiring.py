"""Retires a finished round: it is archived, the archive is audited, and only then is it removed."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Final

import msgspec
from msgspec.structs import replace
from nats.js.errors import NotFoundError

from midgard_contracts.chain import Head
from midgard_contracts.chat import room_of
from midgard_contracts.records import WORLD_LOG
from midgard_contracts.state.world import World
from midgard_contracts.wire import resolver_subject
from midgard_services.infra.accounts.bucket import Bucket
from midgard_services.infra.bus import Bus, RecordLog, bus_errors
from midgard_services.infra.bus.heartbeat import trouble_at
from midgard_services.infra.bus.snapshots import open_snapshots
from midgard_services.infra.chat.board import NOTICES
from midgard_services.infra.mail import remove_mail
from midgard_services.infra.nats_server import DataFolder
from midgard_services.infra.rounds import open_rounds
from midgard_services.infra.worlds import WorldCard, post_card, remove_card
from midgard_services.operations.admin_session import AdminSession, in_admin_session
from midgard_services.operations.audit import Terms
from midgard_services.operations.errors import ToolError
from midgard_services.operations.export import export_archive
from midgard_services.operations.sources.auditing import audit_source
from midgard_services.operations.sources.source import Source
from midgard_services.operations.worlds import state_of

WAIT_S: Final = 20
_POLL_S: Final = 0.1


class Retired(msgspec.Struct, frozen=True):
    """The `archive` has the world's log up to `head`."""

    world: str
    archive: str
    head: Head


def retire_world(broker: Source, name: str, out: Path) -> Retired:
    if out.exists():
        raise ToolError(f"{out} exists, and may be a round's only copy. Name a new file.")
    world = in_admin_session(broker, partial(_finished, name=name))
    head = _archive(broker, name, out)
    try:
        # Refused orders go on being logged, so the log is final only once nothing runs it.
        if in_admin_session(broker, partial(_stop, name=name)) != head:
            head = _archive(broker, name, out)
        in_admin_session(broker, partial(_mark_retired, name=name, archived=head))
    except BaseException:
        card = WorldCard(name, world.epoch, world.rules)
        in_admin_session(broker, lambda session: post_card(session.bus, card))
        raise
    in_admin_session(broker, partial(_remove, name=name, world=world))
    if broker.data:
        DataFolder(broker.data).remove_projection(name)
    return Retired(name, str(out), head)


async def _finished(session: AdminSession, name: str) -> World:
    await session.operator()
    world, rounds = await state_of(session, name), await open_rounds(session.bus)
    if world.winner is None:
        raise ToolError(f"The round in {name} is not over. End it with `midgard admin end`.")

    async def has_results() -> bool:
        results = await rounds.results.get(name)
        return results is not None and (results.retired or results.position >= world.position)

    if not await _in_time(has_results):
        raise ToolError(
            f"The results of {name} are not yet in the hall of fame. A running server puts them"
            " there, so start one and try again."
        )
    return world


def _archive(broker: Source, name: str, out: Path) -> Head:
    _, heads = export_archive(Source(data=broker.data, nats=broker.nats, world=name), out)
    report = audit_source(Source(log=out), Terms(), resume=False)
    if report.verdict != "sound":
        raise ToolError(
            f"The archive does not audit sound, so nothing was removed. Run `midgard audit --log"
            f" {out}` to see why."
        )
    return heads[WORLD_LOG]


async def _stop(session: AdminSession, name: str) -> Head:
    """Unlist the world, wait until its resolver has let go, and return its log's head."""
    bus = session.bus

    async def has_stopped() -> bool:
        return await trouble_at(bus, resolver_subject(name)) is None

    await remove_card(bus, name)
    if not await _in_time(has_stopped):
        raise ToolError(f"A resolver goes on running {name}. Upgrade it or stop it, and try again.")
    return await RecordLog(bus, name).head()


async def _mark_retired(session: AdminSession, name: str, archived: Head) -> None:
    if await RecordLog(session.bus, name).head() != archived:
        raise ToolError(f"The log of {name} has grown since it was archived. Nothing was removed.")
    kept = (await open_rounds(session.bus)).results
    results = await kept.get(name)
    assert results, "results are never deleted"
    await kept.change(name, lambda now: replace(now or results, retired=True))


async def _remove(session: AdminSession, name: str, world: World) -> None:
    await remove_mail(session.bus, name)
    notices = await Bucket.open(session.bus, NOTICES)
    for alliance in world.alliances.values():
        await notices.delete(room_of(world, alliance))
    await _delete_streams(session.bus, name)


async def _delete_streams(bus: Bus, name: str) -> None:
    jetstream = bus.streams.jetstream
    with bus_errors(f"remove the streams of {name}"):
        with suppress(NotFoundError):
            await (await open_snapshots(bus)).delete(name)
        for info in await jetstream.streams_info():
            if re.fullmatch(f"MIDGARD_[A-Z]+_{name}", stream := info.config.name or ""):
                await jetstream.delete_stream(stream)


async def _in_time(is_done: Callable[[], Awaitable[bool]]) -> bool:
    deadline = time.monotonic() + WAIT_S
    while not (done := await is_done()) and time.monotonic() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(_POLL_S)
    return done
