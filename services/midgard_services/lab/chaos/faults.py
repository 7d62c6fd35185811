"""The faults of a trial. Each strikes its victims, lasts for a while, and is then put right."""

import asyncio
import shutil
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from functools import partial
from random import Random
from typing import Final, NamedTuple

from msgspec import Struct

from midgard_services.lab.chaos.cluster import placement_of
from midgard_services.lab.chaos.deployment import CLI_MODULE, SERVICES, Deployment, until
from midgard_services.lab.chaos.members import ChaosError, Member

SKEW_S: Final = 6 * 3_600
_LEADER: Final = "leading resolver"
_RECORDS: Final = "leader of the records"
_ORDERS: Final = "leader of the orders"
_BOTH: Final = f"{_LEADER} and {_RECORDS}"
_NODES: Final = (_RECORDS, _ORDERS, "any node")
_PROCESSES: Final = (_LEADER, _BOTH, *_NODES, *SERVICES)
# The range of a fault's duration. Some end before any timeout fires, and some long after.
_LASTING_S: Final = (0.2, 6.0)
# NATS calls an election after 4 to 9 s without a leader.
_ELECTION_S: Final = 12.0
_MISSED_COMMANDS_EACH: Final = 4


class Fault(Struct, omit_defaults=True):
    """`takeover_s` is the time from when the broker is available until a standby stores records.

    `outage_s` is the time from a fault in a node's network or disk until every player was answered.
    """

    action: str
    target: str
    victims: list[str]
    takeover_s: float | None = None
    outage_s: float | None = None


class _Strike(NamedTuple):
    deployment: Deployment
    fault: Fault
    victims: list[Member]
    dice: Random

    @property
    def other_nodes(self) -> list[Member]:
        return [node for node in self.deployment.cluster.nodes if node not in self.victims]


class Action(NamedTuple):
    run: Callable[[_Strike], Awaitable[None]]
    targets: Sequence[str]
    needs_namespaces: bool = False


async def _interrupt(how: Callable[[Member], None], strike: _Strike) -> None:
    deployment, fault, victims, dice = strike
    lasting_s = dice.uniform(*_LASTING_S)
    earlier = {write.writer for write in deployment.writes}
    for victim in victims:
        how(victim)
    if fault.target in (_LEADER, _BOTH):
        fault.takeover_s = await _takeover_s(deployment, earlier, victims[1:])
    else:
        await asyncio.sleep(lasting_s)
    for victim in victims:
        victim.revive()


async def _lose_disk(strike: _Strike) -> None:
    """The worst case: one node has fallen behind, and the one that has everything is slow."""
    [emptied], (behind, intact) = strike.victims, strike.dice.sample(strike.other_nodes, 2)
    await behind.stop()
    await strike.deployment.all_are_answered(_MISSED_COMMANDS_EACH)
    await emptied.stop()
    intact.freeze()
    await asyncio.to_thread(shutil.rmtree, strike.deployment.cluster.stores[emptied.name])
    emptied.revive()
    behind.revive()
    await asyncio.sleep(_ELECTION_S)
    intact.revive()


async def _fill_disk(strike: _Strike) -> None:
    """It ends as the docs tell an operator to end it: make room, and restart the node."""
    [node] = strike.victims
    async with strike.deployment.cluster.hosts[node.name].disk_full():
        await _play_on(strike)
    await node.restart()


async def _partition(strike: _Strike) -> None:
    hosts, [node] = strike.deployment.cluster.hosts, strike.victims
    async with hosts[node.name].cut_off([hosts[other.name] for other in strike.other_nodes]):
        await _play_on(strike)


async def _silence(strike: _Strike) -> None:
    [node] = strike.victims
    async with strike.deployment.cluster.hosts[node.name].silent():
        await _play_on(strike)


async def _play_on(strike: _Strike) -> None:
    """The other two nodes must serve every player while the fault lasts."""
    began_s = time.monotonic()
    await strike.deployment.all_are_answered(_MISSED_COMMANDS_EACH)
    strike.fault.outage_s = round(time.monotonic() - began_s, 1)
    await asyncio.sleep(strike.dice.uniform(*_LASTING_S))


async def _skew_clock(strike: _Strike) -> None:
    """Restart one copy of a service with a wrong clock, and make it do all the work."""
    deployment, fault, [victim], dice = strike
    [other] = [copy for copy in deployment.services[fault.target] if copy is not victim]
    command, offset_s = list(victim.command), dice.choice((SKEW_S, -SKEW_S))
    at = command.index(CLI_MODULE)
    skewed = [*command[:at], f"{__package__}.wrong_clock", str(offset_s), *command[at + 1 :]]
    await victim.restart(skewed)
    await until(deployment.is_healthy, f"{victim.name} to start with a wrong clock")
    await other.stop()
    await deployment.all_are_answered(_MISSED_COMMANDS_EACH)
    other.revive()
    await victim.restart(command)


ACTIONS: Final[Mapping[str, Action]] = {
    "kill": Action(partial(_interrupt, Member.kill), _PROCESSES),
    "freeze": Action(partial(_interrupt, Member.freeze), _PROCESSES),
    "lose-disk": Action(_lose_disk, (_RECORDS, _ORDERS)),
    "fill-disk": Action(_fill_disk, _NODES, needs_namespaces=True),
    "partition": Action(_partition, _NODES, needs_namespaces=True),
    "silence": Action(_silence, _NODES, needs_namespaces=True),
    "skew-clock": Action(_skew_clock, tuple(SERVICES)),
}


def schedule(actions: Sequence[str], dice: Random) -> Iterator[tuple[str, str]]:
    """Yield actions with their targets, at random. Each pair comes once before any repeats."""
    kinds = [(name, target) for name in actions for target in ACTIONS[name].targets]
    while True:
        yield from dice.sample(kinds, len(kinds))


async def inject(deployment: Deployment, action: str, target: str, dice: Random) -> Fault:
    victims = await _victims(deployment, target, dice)
    fault = Fault(action, target, [victim.name for victim in victims])
    try:
        await ACTIONS[action].run(_Strike(deployment, fault, victims, dice))
    except ChaosError as error:
        raise ChaosError(f"{error} The fault was `{action}` of {fault.victims[-1]}.") from None
    return fault


async def _victims(deployment: Deployment, target: str, dice: Random) -> list[Member]:
    if target in SERVICES:
        return [dice.choice(deployment.services[target])]
    if target == "any node":
        return [dice.choice(deployment.cluster.nodes)]
    victims = [deployment.leading_resolver()] if target in (_LEADER, _BOTH) else []
    if target != _LEADER:
        stream = deployment.streams[target == _ORDERS]
        placement = await until(
            lambda: placement_of(deployment.bus, stream), f"a leader of {stream}"
        )
        victims.append(deployment.cluster.node(placement.leader))
    return victims


async def _takeover_s(deployment: Deployment, earlier: set[str], nodes: list[Member]) -> float:
    if nodes:
        await until(
            lambda: deployment.broker_is_available(nodes[0]), "the cluster to elect its leaders"
        )
    available_s = time.time()

    async def first_new_write_s() -> float | None:
        fresh = (w for w in deployment.writes if w.has_records and w.writer not in earlier)
        return next((write.wall_s for write in fresh), None)

    return round(max(0, await until(first_new_write_s, "a standby to take over") - available_s), 2)
