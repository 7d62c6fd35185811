"""A deployment under test: the NATS cluster, two copies of each service, and players.

Each service connects as its own NATS user, as it does in production.
"""

import asyncio
import secrets
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Final, NamedTuple, TypeVar

import httpx

from midgard_services.infra.accounts import open_tokens
from midgard_services.infra.bus import Bus, BusError, OrderLog, RecordLog, connect
from midgard_services.infra.bus.fence import writer_of
from midgard_services.infra.concurrency import task_group
from midgard_services.infra.transparency.merkle import TreeHead
from midgard_services.lab.chaos.cluster import (
    NODES,
    Cluster,
    has_leader,
    is_replicated,
    placement_of,
)
from midgard_services.lab.chaos.hosts import open_hosts
from midgard_services.lab.chaos.members import HOST, ChaosError, Member, free_ports, running
from midgard_services.lab.chaos.players import REQUEST_TIMEOUT_S, WORLD, Player
from midgard_services.server.preparing import prepare_broker
from midgard_services.server.settings import ServerSettings

COPIES: Final = 2
PLAYERS: Final = 6
SPEED_THOUSANDTHS: Final = 200_000
# The time limit for each recovery. It is generous, so that a busy machine does not fail a trial.
RECOVERY_S: Final = 120
# Each service, with the log events that show that a copy of it is ready.
SERVICES: Final = {
    "resolver": {"resolver_leading", "resolver_standing_by"},
    "commands": {"commands_open"},
    "holds": {"commands_open"},
    "projector": {"projector_ready"},
    "gateway": set(),
}
CLI_MODULE: Final = "midgard_services.cli"
_POLL_S: Final = 0.05

T = TypeVar("T")


class Write(NamedTuple):
    """A message on the record stream. A new leader's fencing message has no records."""

    writer: str
    wall_s: float
    has_records: bool


@dataclass
class Deployment:
    cluster: Cluster
    bus: Bus
    services: dict[str, list[Member]]
    gateways: list[httpx.AsyncClient]
    operator_token: str = field(repr=False)
    players: list[Player] = field(default_factory=list)
    writes: list[Write] = field(default_factory=list)
    checkpoints: list[TreeHead] = field(default_factory=list)

    @property
    def streams(self) -> tuple[str, str]:
        return RecordLog(self.bus, WORLD).stream, OrderLog(self.bus, WORLD).stream

    def leading_resolver(self) -> Member:
        return max(
            self.services["resolver"], key=lambda r: r.last_logged.get("resolver_leading", 0)
        )

    async def broker_is_available(self, without: Member) -> bool:
        placements = await asyncio.gather(*(placement_of(self.bus, s) for s in self.streams))
        are_led = all(each and each.leader != without.name for each in placements)
        return are_led and await has_leader(self.bus)

    def _is_ready(self, member: Member) -> bool:
        signs = SERVICES[member.name.rpartition("-")[0]]
        return not signs or bool(signs & member.last_logged.keys())

    async def is_healthy(self) -> bool:
        """Whether every replica is up to date and every process is ready."""
        if not all(self._is_ready(copy) for copies in self.services.values() for copy in copies):
            return False
        if not await is_replicated(self.bus) or await self.cluster.unhealthy_nodes():
            return False
        with suppress(httpx.TransportError):
            return all([(await gateway.get("/readyz")).is_success for gateway in self.gateways])
        return False

    async def all_are_answered(self, commands: int = 1) -> None:
        """Wait until each player has had so many fresh commands answered."""
        wanted = [(player, player.answers + 1 + commands) for player in self.players]

        async def are_answered() -> bool:
            return all(player.answers >= answers for player, answers in wanted)

        await until(are_answered, "commands to be answered")

    async def note_writes(self) -> None:
        async with aclosing(self.bus.streams.read(self.streams[0])) as batches:
            async for batch in batches:
                self.writes += [Write(writer_of(m), m.wall_us / 1e6, bool(m.data)) for m in batch]


async def until(found: Callable[[], Awaitable[T | None]], what: str) -> T:
    """Poll `found` until its result is true, ignoring broker errors, and return that result."""
    try:
        async with asyncio.timeout(RECOVERY_S):
            while True:
                with suppress(BusError):
                    if answer := await found():
                        return answer
                await asyncio.sleep(_POLL_S)
    except TimeoutError:
        raise ChaosError(f"Waited {RECOVERY_S} s in vain for {what}.") from None


@asynccontextmanager
async def open_deployment(
    folder: Path, seed: int, in_namespaces: bool = False
) -> AsyncIterator[Deployment]:
    async with (
        open_hosts(folder, NODES) if in_namespaces else nullcontext(()) as hosts,
        _deploy(Cluster(folder, hosts=hosts), folder, seed) as deployment,
    ):
        yield deployment


@asynccontextmanager
async def _deploy(cluster: Cluster, folder: Path, seed: int) -> AsyncIterator[Deployment]:
    ports = free_ports(COPIES)
    services = {
        name: [_service(name, copy, port, cluster, folder) for copy, port in enumerate(ports, 1)]
        for name in SERVICES
    }
    settings = ServerSettings(folder, seed=seed, speed_thousandths=SPEED_THOUSANDTHS)
    operator_token = secrets.token_hex(32)
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(running(cluster.nodes))
        bus = await until(
            lambda: stack.enter_async_context(connect(cluster.url("owner"), "chaos")), "the cluster"
        )

        async def prepare() -> bool:
            if formed := await has_leader(bus):
                await prepare_broker(bus, WORLD, settings.creation(), operator_token)
            return formed

        await until(prepare, "the world to be made")
        await stack.enter_async_context(running([m for pair in services.values() for m in pair]))
        gateways = [await stack.enter_async_context(_http(port)) for port in ports]
        deployment = Deployment(cluster, bus, services, gateways, operator_token)
        await until(deployment.is_healthy, "the services to start")
        await until(lambda: _join_players(deployment, seed), "the players to join")
        async with task_group() as tasks:
            noting = tasks.create_task(deployment.note_writes())
            yield deployment
            noting.cancel()


async def _join_players(deployment: Deployment, seed: int) -> bool:
    async with open_tokens(deployment.bus) as tokens:
        logins = [await tokens.issue(n, f"Player {n}") for n in range(1, PLAYERS + 1)]
        logins.append((deployment.operator_token, await tokens.identify(deployment.operator_token)))
    *deployment.players, operator = (
        Player(deployment.gateways, token, identity, Random(f"{seed} {identity.name}"))
        for token, identity in logins
    )
    for player in deployment.players:
        await player.join()
    await deployment.players[0].found_hold(operator)
    return True


def _service(name: str, copy: int, port: int, cluster: Cluster, folder: Path) -> Member:
    command = [sys.executable, "-P", "-m", CLI_MODULE, "service", name, "--child"]
    command += ["--no-rate-limit", "--port", str(port), "--data", str(folder / f"{name}-{copy}")]
    return Member(f"{name}-{copy}", command, {"MIDGARD_NATS": cluster.url(name)}, folder)


def _http(port: int) -> httpx.AsyncClient:
    return httpx.AsyncClient(
        base_url=f"http://{HOST}:{port}", timeout=REQUEST_TIMEOUT_S, trust_env=False
    )
