"""Lists the worlds on a broker, and creates new ones for an operator."""

import msgspec
from msgspec.structs import replace

from midgard_contracts.commands import admin
from midgard_contracts.decoding import Strict
from midgard_contracts.records import Due, Order
from midgard_contracts.state.world import World
from midgard_services.infra.bus import OrderLog, RecordLog, SnapshotStore
from midgard_services.infra.text import clean_text
from midgard_services.operations.admin_session import AdminSession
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
    # A world's first order passes through no command service, so it is validated here.
    command = replace(order.command, reason=clean_text(reason, "reason"))
    Strict[admin.CreateWorld](admin.CreateWorld).decode(msgspec.json.encode(command))
    signed = replace(order, command=command, operator=await session.operator())
    if not await prepare_broker(session.bus, name, signed, operator_token=None):
        raise ToolError(f"The world {name} exists already. Choose another name.")
    return signed.operator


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
        winner=world.winner.player if world.winner else None,
        players=len(world.players),
        banned=[player.id for player in world.players.values() if player.banned],
        parked=world.parked,
    )
