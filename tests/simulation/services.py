"""The real services, each wired to a simulated bus as `midgard service` wires it to a real one."""

import asyncio
from contextlib import AsyncExitStack
from functools import partial
from types import SimpleNamespace

from midgard_contracts.chain import EMPTY
from midgard_contracts.state import snapshot
from midgard_contracts.wire import commands_subject
from midgard_services.commands.admission import Admission
from midgard_services.commands.catalogue import COMMAND_SERVICES
from midgard_services.commands.handler import RequestHandler
from midgard_services.holds.service.handler import HoldsHandler
from midgard_services.holds.service.process import SERVICE as HOLDS_SERVICE
from midgard_services.holds.service.process import run_holds
from midgard_services.infra.accounts import Identity
from midgard_services.infra.bus import RecordLog
from midgard_services.infra.concurrency import task_group
from midgard_services.projector.follower import Follower
from midgard_services.projector.store import Store
from midgard_services.resolver.service import run_resolver
from tests.simulation.broker import torn

WORLD = "main"


def identity_of(token):
    """A player's token is their id."""
    if token.isdecimal():
        return Identity("player", int(token), f"Player {token}", None, token)
    return Identity("operator", 0, token, None, token)


def _handler(kind, bus, site, batchers):
    tokens, worlds = SimpleNamespace(known=identity_of), {WORLD: site.card}
    return kind(bus, tokens, worlds, batchers, rate_limit=False)


async def resolver(bus, site, process):
    await run_resolver(bus, WORLD, site.skip_outages_over_s)


async def commands(bus, site, process):
    async with task_group() as batchers, AsyncExitStack() as stack:
        handler = _handler(RequestHandler, bus, site, batchers)
        for name, service in COMMAND_SERVICES.items():
            take = partial(handler.take_command, Admission(service))
            await stack.enter_async_context(
                bus.subscribe(commands_subject(WORLD, name), take, name)
            )
        await asyncio.Future()


async def holds(bus, site, process):
    async with task_group() as batchers:
        handler = _handler(HoldsHandler, bus, site, batchers)
        take = partial(handler.take_command, Admission(HOLDS_SERVICE))
        taking = bus.subscribe(commands_subject(WORLD, "holds"), take, "holds")
        await run_holds(bus, WORLD, site.wall_us, taking)


async def projector(bus, site, process):
    log, store = RecordLog(bus, WORLD), _MemoryStore(site.disk, site.broker, process)
    follower = site.follower = Follower(store, *await store.resume(log))
    async with task_group() as tasks:
        tasks.create_task(follower.fold(log, lambda *_: None))
        await follower.commit()


class Disk:
    """A projector's folder: the transactions that it has committed, and its snapshot."""

    def __init__(self):
        self.transactions = []
        self.snapshot = None

    def read_bytes(self):
        if self.snapshot is None:
            raise FileNotFoundError
        return self.snapshot


class _MemoryStore(Store):
    """It resumes as the real one does, but keeps in memory what DuckDB would be given."""

    def __init__(self, disk, broker, process):
        self._disk = self._snapshot = disk
        self._broker, self._process = broker, process

    async def resume(self, log):
        self.folder = _Nowhere()
        return await super().resume(log)

    async def commit(self, changes):
        await self._write(self._disk.transactions.append, changes)

    async def save_snapshot(self, state):
        data = snapshot.pack(state)
        if self._broker.mischief and self._broker.dice.random() < 0.3:
            data = torn(data, self._broker)
        await self._write(partial(setattr, self._disk, "snapshot", data))

    async def discard(self, cause):
        await self._write(self._disk.transactions.clear)

    def _delete_editions(self):
        pass

    def _open(self):
        return self._disk.transactions[-1].head if self._disk.transactions else EMPTY

    async def _write(self, work, *arguments):
        await asyncio.sleep(self._broker.latency())
        if not self._process.alive:
            raise asyncio.CancelledError
        done = None if arguments and isinstance(arguments[0], _Nowhere) else work(*arguments)
        await asyncio.sleep(self._broker.latency())
        return done


class _Nowhere:
    """A path on which nothing is done."""

    def __truediv__(self, _):
        return self
