"""Lists the worlds on a broker, creates new ones, and chooses the default."""

import msgspec
from msgspec.structs import replace

from midgard_contracts.commands import admin
from midgard_contracts.decoding import suggest
from midgard_contracts.records import Due, Order
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.state.world import World
from midgard_services.infra.bus import OrderLog, RecordLog, SnapshotStore
from midgard_services.infra.rounds import open_rounds
from midgard_services.infra.wall_clock import system_wall_us
from midgard_services.infra.worlds import watch_worlds
from midgard_services.operations.admin_session import AdminSession, checked
from midgard_services.operations.disputes.moments import date_of
from midgard_services.operations.errors import ToolError
from midgard_services.resolver.replica import recover
from midgard_services.server.preparing import prepare_broker


class WorldStatus(msgspec.Struct, frozen=True):
    """A world's state as of its last record."""

    name: str
    epoch: int
    position: int
    at_ms: int
    ruleset: str
    clock: str
    speed: float
    paused: bool
    winner: int | None
    players: int
    banned: list[int]
    parked: list[Due]
    is_over: bool
    starts_us: int
    registration: str


async def list_worlds(session: AdminSession) -> tuple[list[WorldStatus], list[str]]:
    """The status of each world that has records, and the names of those that have none yet."""
    found, unstarted = [], []
    for name in await session.worlds():
        replica = await recover(RecordLog(session.bus, name), SnapshotStore(session.bus, name))
        if replica.world:
            found.append(_status(name, replica.world, await OrderLog(session.bus, name).epoch()))
        else:
            unstarted.append(name)
    return found, unstarted


async def add_world(session: AdminSession, name: str, order: Order, reason: str) -> str:
    """Create a world from its first order. Return the name of the operator who is logged."""
    assert isinstance(order.command, admin.CreateWorld)
    command = checked(replace(order.command, reason=reason))
    signed = replace(order, command=command, operator=await session.operator())
    if 0 < command.starts_us < system_wall_us():
        raise ToolError(f"--starts is {date_of(command.starts_us)}, which has passed.")
    if await (await open_rounds(session.bus)).is_retired(name):
        raise ToolError(f"{name} is a retired round in the hall of fame. Choose another name.")
    if not await prepare_broker(session.bus, name, signed, operator_token=None):
        raise ToolError(f"The world {name} exists already. Choose another name.")
    return signed.operator


async def state_of(session: AdminSession, name: str) -> World:
    """A world as of its last record."""
    await require_world(session, name)
    replica = await recover(RecordLog(session.bus, name), SnapshotStore(session.bus, name))
    if replica.world is None:
        raise ToolError(f"The world {name} has not been run yet. Start a server on it first.")
    return replica.world


async def rules_of(session: AdminSession, name: str) -> Ruleset:
    """From the log, since a world's card is posted only after the record that changed it."""
    async with watch_worlds(session.bus) as worlds:
        card = worlds.get(name)
    if card and not (await RecordLog(session.bus, name).head()).position:
        return card.ruleset
    return (await state_of(session, name)).rules


async def require_world(session: AdminSession, name: str) -> None:
    if name not in (names := await session.worlds()):
        raise ToolError(
            f"There is no world {name}. {suggest(name, names) if names else ''}".strip()
        )


async def set_default_world(session: AdminSession, name: str) -> None:
    await require_world(session, name)
    await (await open_rounds(session.bus)).set_default(name)


def _status(name: str, world: World, epoch: int | None) -> WorldStatus:
    """A restored world shows as paused and in its new epoch, even before a resolver logs that."""
    return WorldStatus(
        name=name,
        epoch=epoch or world.epoch,
        position=world.position,
        at_ms=world.now_ms,
        ruleset=world.rules.name,
        clock=world.clock.mode,
        speed=world.clock.speed_thousandths / 1_000,
        paused=world.clock.paused or epoch != world.epoch,
        winner=(world.winner.player or None) if world.winner else None,
        players=len(world.players),
        banned=[player.id for player in world.players.values() if player.banned],
        parked=world.parked,
        is_over=world.winner is not None,
        starts_us=world.starts_us,
        registration=world.registration or "open",
    )
