"""Three NATS nodes, configured by the unmodified files in deploy/nats."""

import asyncio
import json
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Final

import httpx
import msgspec

import nats
from midgard_services.infra.bus import Bus
from midgard_services.infra.nats_server import find_server
from midgard_services.lab.chaos.hosts import Host
from midgard_services.lab.chaos.members import HOST, ChaosError, Member, free_ports

NODES: Final = 3
USERS: Final = (
    "owner",
    "route",
    "resolver",
    "commands",
    "holds",
    "projector",
    "gateway",
    "backup",
    "reader",
    "client",
    "feed",
    "publisher",
    "subscriber",
)
_ASK_S: Final = 0.25
_HEALTH_S: Final = 2.0


def config_folder() -> Path:
    """A wheel carries the files beside this module, and a checkout has them in deploy/."""
    here = Path(__file__).resolve().parent
    for folder in (here / "nats", here.parents[3] / "deploy" / "nats"):
        if (folder / "node.conf").is_file():
            return folder
    raise ChaosError("The NATS configuration files are missing. Install Midgard again.")


class Cluster:
    """The nodes run on `hosts`, or else on loopback. `hosts` and `stores` go by a node's name."""

    def __init__(
        self,
        folder: Path,
        config: str = "node.conf",
        more: Mapping[str, str] | None = None,
        hosts: Sequence[Host] = (),
    ) -> None:
        # nats-server parses a variable like its config file, where a leading digit starts a number.
        # So each password starts with a letter.
        self._passwords = {user: f"p{secrets.token_hex(16)}" for user in USERS}
        ports, addresses = free_ports(3 * NODES), [host.address for host in hosts] or [HOST] * NODES
        listeners = [f"{host}:{port}" for host, port in zip(addresses * 3, ports, strict=True)]
        self._listeners, route_listeners = listeners[:NODES], listeners[NODES : 2 * NODES]
        routes = [f"nats://route:{self._passwords['route']}@{each}" for each in route_listeners]
        shared = {f"MIDGARD_{user.upper()}_PASSWORD": p for user, p in self._passwords.items()}
        shared |= {"MIDGARD_NODE_ROUTES": json.dumps(routes), **(more or {})}
        command = [str(find_server(for_cluster=True)), "--config", str(config_folder() / config)]
        names = [f"node-{number}" for number in range(1, NODES + 1)]
        self.hosts = dict(zip(names, hosts, strict=False))
        self._monitors = dict(zip(names, listeners[2 * NODES :], strict=True))
        self.stores: dict[str, Path] = {}
        self.nodes: list[Member] = []
        for name, listen, route_listen in zip(names, self._listeners, route_listeners, strict=True):
            host = self.hosts.get(name)
            self.stores[name] = (host.disk if host else folder) / name
            own = {
                "MIDGARD_NODE_NAME": name,
                "MIDGARD_NODE_LISTEN": f'"{listen}"',
                "MIDGARD_NODE_ROUTE_LISTEN": f'"{route_listen}"',
                "MIDGARD_NODE_STORE": json.dumps(str(self.stores[name]), ensure_ascii=False),
            }
            prefix = host.enter if host else ()
            monitor = ("--http_port", self._monitors[name].rpartition(":")[2])
            self.nodes.append(Member(name, [*prefix, *command, *monitor], shared | own, folder))

    def url(self, user: str) -> str:
        login = f"{user}:{self._passwords[user]}"
        return ",".join(f"nats://{login}@{listener}" for listener in self._listeners)

    def node(self, name: str) -> Member:
        return next(node for node in self.nodes if node.name == name)

    async def unhealthy_nodes(self) -> list[str]:
        """The nodes that do not answer 200 at `/healthz`.

        A stream's leader calls a replica current before that replica has copied the messages,
        so only the node itself can tell that it has caught up.
        """
        async with httpx.AsyncClient(timeout=_HEALTH_S, trust_env=False) as http:
            return [name for name, at in self._monitors.items() if not await _is_well(http, at)]


async def _is_well(http: httpx.AsyncClient, monitor: str) -> bool:
    try:
        return (await http.get(f"http://{monitor}/healthz")).is_success
    except httpx.TransportError:
        return False


class _Replica(msgspec.Struct):
    current: bool = False


class Placement(msgspec.Struct):
    leader: str = ""
    replicas: list[_Replica] = []

    @property
    def is_healthy(self) -> bool:
        return sum(replica.current for replica in self.replicas) == NODES - 1


class _Answer(msgspec.Struct):
    error: dict[str, object] | None = None
    cluster: Placement | None = None
    streams: int | list[str] | None = None


async def has_leader(bus: Bus) -> bool:
    """Whether the cluster can make streams and consumers."""
    return await _ask(bus, "INFO") is not None


async def placement_of(bus: Bus, stream: str) -> Placement | None:
    """The stream's leader and replicas, or None while it has no leader."""
    answer = await _ask(bus, f"STREAM.INFO.{stream}")
    return answer.cluster if answer and answer.cluster and answer.cluster.leader else None


async def is_replicated(bus: Bus) -> bool:
    """Whether the leader of every stream counts both of its replicas as current."""
    answer = await _ask(bus, "STREAM.NAMES")
    if answer is None or not isinstance(answer.streams, list):
        return False
    placements = await asyncio.gather(*(placement_of(bus, name) for name in answer.streams))
    return all(placement and placement.is_healthy for placement in placements)


async def _ask(bus: Bus, subject: str) -> _Answer | None:
    try:
        async with asyncio.timeout(_ASK_S):
            message = await bus.client.request(f"$JS.API.{subject}", b"", 2 * _ASK_S)
    except (nats.errors.Error, TimeoutError):
        return None
    answer = msgspec.json.decode(message.data, type=_Answer)
    return None if answer.error else answer
