"""Three NATS nodes on loopback, configured by the unmodified files in deploy/nats."""

import asyncio
import json
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Final

import msgspec

import nats
from midgard_services.infra.bus import Bus
from midgard_services.infra.nats_server import find_server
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


def config_folder() -> Path:
    """A wheel carries the files beside this module, and a checkout has them in deploy/."""
    here = Path(__file__).resolve().parent
    for folder in (here / "nats", here.parents[3] / "deploy" / "nats"):
        if (folder / "node.conf").is_file():
            return folder
    raise ChaosError("The NATS configuration files are missing. Install Midgard again.")


class Cluster:
    def __init__(
        self, folder: Path, config: str = "node.conf", more: Mapping[str, str] | None = None
    ) -> None:
        # nats-server parses a variable like its config file, where a leading digit starts a number.
        # So each password starts with a letter.
        self._passwords = {user: f"p{secrets.token_hex(16)}" for user in USERS}
        ports = free_ports(2 * NODES)
        self._ports, route_ports = ports[:NODES], ports[NODES:]
        routes = [f"nats://route:{self._passwords['route']}@{HOST}:{port}" for port in route_ports]
        shared = {f"MIDGARD_{user.upper()}_PASSWORD": p for user, p in self._passwords.items()}
        shared |= {"MIDGARD_NODE_ROUTES": json.dumps(routes), **(more or {})}
        command = [str(find_server(for_cluster=True)), "--config", str(config_folder() / config)]
        self.nodes: list[Member] = []
        for number, (port, route_port) in enumerate(zip(self._ports, route_ports, strict=True), 1):
            name = f"node-{number}"
            own = {
                "MIDGARD_NODE_NAME": name,
                "MIDGARD_NODE_LISTEN": f'"{HOST}:{port}"',
                "MIDGARD_NODE_ROUTE_LISTEN": f'"{HOST}:{route_port}"',
                "MIDGARD_NODE_STORE": json.dumps(str(folder / name), ensure_ascii=False),
            }
            self.nodes.append(Member(name, command, shared | own, folder))

    def url(self, user: str) -> str:
        login = f"{user}:{self._passwords[user]}"
        return ",".join(f"nats://{login}@{HOST}:{port}" for port in self._ports)

    def node(self, name: str) -> Member:
        return next(node for node in self.nodes if node.name == name)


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


async def has_leader(bus: Bus) -> bool:
    """Whether the cluster can make streams and consumers."""
    return await _ask(bus, "INFO") is not None


async def placement_of(bus: Bus, stream: str) -> Placement | None:
    """The stream's leader and replicas, or None while it has no leader."""
    answer = await _ask(bus, f"STREAM.INFO.{stream}")
    return answer.cluster if answer and answer.cluster and answer.cluster.leader else None


async def _ask(bus: Bus, subject: str) -> _Answer | None:
    try:
        async with asyncio.timeout(_ASK_S):
            message = await bus.client.request(f"$JS.API.{subject}", b"", 2 * _ASK_S)
    except (nats.errors.Error, TimeoutError):
        return None
    answer = msgspec.json.decode(message.data, type=_Answer)
    return None if answer.error else answer
