"""Replaces the key that signs a world's checkpoints."""

import msgspec

from midgard_contracts.commands.admin import NoteLogKey
from midgard_contracts.events.world import WorldCreated
from midgard_contracts.records import Record
from midgard_services.infra.bus import RecordLog
from midgard_services.infra.transparency.checkpoints import log_name
from midgard_services.infra.transparency.keys import open_log_keys
from midgard_services.infra.transparency.notes import VerifierKey
from midgard_services.operations.admin_session import AdminSession
from midgard_services.operations.errors import ToolError


async def rotate_key(session: AdminSession, world: str, reason: str) -> VerifierKey:
    """The change goes on record first, so that no key signs without a record of it."""
    log = RecordLog(session.bus, world)
    if not (await log.head()).position:
        raise ToolError(f"The world {world} has no records here. Name another with --world.")
    created = msgspec.json.decode((await log.lines_at([1]))[1], type=Record).events[0]
    assert isinstance(created, WorldCreated)
    keys, name = await open_log_keys(session.bus), log_name(world, created.seed)
    old = await keys.of(world)
    new = old.successor(name)
    await session.send(world, NoteLogKey(str(new.signer(name).key), reason=reason))
    await keys.replace(world, old, new)
    return new.signer(name).key
