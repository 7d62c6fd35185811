"""Copies what is new on a broker into a backup, a round at a time.

A round reads each world, then its holds, then the accounts, so that whatever a record names is in
the backup too. Only then does it move the worlds' marks.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from hashlib import sha256
from typing import Final, Self, TypeVar

import msgspec
from nats.js.errors import NotFoundError
from nats.js.kv import KV_OP

from midgard_contracts.chain import ChainError, ChainReader, Link
from midgard_contracts.holds.records import hold_log
from midgard_contracts.records import WORLD_LOG
from midgard_services.infra.accounts.registry import ACCOUNTS, ERASED, ID_PREFIX
from midgard_services.infra.accounts.tokens import STAFF_TOKENS
from midgard_services.infra.bus import Bus, BusError, NoAnswerError, OrderLog, RecordLog, bus_errors
from midgard_services.infra.bus.hold_log import HoldLogs
from midgard_services.infra.mail import MAIL
from midgard_services.infra.rounds import ROUNDS
from midgard_services.infra.transparency.keys import LOG_KEYS
from midgard_services.infra.wall_clock import system_wall_us
from midgard_services.infra.worlds import BUCKET as WORLDS
from midgard_services.operations.backup.folder import BackupFolder
from midgard_services.operations.backup.generation import Generation, Mark

BUCKETS: Final = (ACCOUNTS, STAFF_TOKENS, LOG_KEYS, MAIL, ROUNDS)
SILENCE_S: Final = 10

T = TypeVar("T")


class Copied(msgspec.Struct, frozen=True):
    """A world is safe up to its record at `position`, of which this round copied `new_records`."""

    world: str
    position: int
    hash: str
    new_records: int


class Round(msgspec.Struct, frozen=True):
    """All that was stored before `began_us` is in `file`, but for the worlds in `damaged`."""

    file: str
    began_us: int
    worlds: list[Copied]
    new_entries: int
    damaged: dict[str, str]


class _DivergedError(Exception):
    """The broker no longer holds what the generation does, so it must be left as it is."""


class Copier:
    """For one unbroken connection: the broker behind the next one may have another past."""

    def __init__(self, bus: Bus, folder: BackupFolder) -> None:
        self._bus = bus
        self._folder = folder
        files = folder.generations()
        self._file = Generation(files[-1], writing=True) if files else None
        self._buckets = {name: _Bucket(bus, name) for name in (WORLDS, *BUCKETS)}
        self._worlds: set[str] = set()
        self._logs: dict[str, RecordLog] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._file:
            self._file.close()

    async def copy(self) -> Round:
        began_us = system_wall_us()
        for name, card in (await self._buckets[WORLDS].changes()).items():
            (self._worlds.add if card else self._worlds.discard)(name)
        # A server whose rounds have all been retired still has accounts.
        if not (self._worlds or self._buckets[WORLDS].sequence):
            raise BusError("The source has no world. Name the one that `midgard serve` uses.")
        if self._file:
            try:
                return await self._round(self._file, began_us)
            except _DivergedError:
                self._file.close()
        self._file = self._folder.begin_generation()
        self._buckets |= {name: _Bucket(self._bus, name) for name in BUCKETS}
        self._logs.clear()
        try:
            return await self._round(self._file, began_us)
        except _DivergedError:
            raise BusError("The source's past changed while it was being copied.") from None

    async def _round(self, file: Generation, began_us: int) -> Round:
        old, marks = file.marks(), []
        damaged: dict[str, str] = {}
        # Nothing is added to a generation until all of it is known to be the source's past.
        if not self._buckets[ACCOUNTS].sequence:
            await self._require_same_accounts(file)
        for world in sorted(self._worlds):
            async with _noting_damage(world, damaged):
                await self._require_same_past(file, world, old.get(world))
        for world in sorted(self._worlds - damaged.keys()):
            async with _noting_damage(world, damaged):
                marks.append(await self._copy_world(file, world, old.get(world), began_us))
        entries = await self._copy_buckets(file)
        for mark in marks:
            file.put_mark(mark)
        file.commit()
        before = {world: mark.position for world, mark in old.items()}
        worlds = [
            Copied(mark.world, mark.position, mark.hash, mark.position - before.get(mark.world, 0))
            for mark in marks
        ]
        return Round(str(file.path), began_us, worlds, entries, damaged)

    async def _require_same_accounts(self, file: Generation) -> None:
        """An id stays for good, so a source that lacks one has lost accounts."""
        present = await _Bucket(self._bus, ACCOUNTS).changes()
        for key, value in file.entries(ACCOUNTS).items():
            if key.startswith(ID_PREFIX) and present.get(key) not in (value, ERASED):
                raise _DivergedError

    async def _require_same_past(self, file: Generation, world: str, mark: Mark | None) -> None:
        log, head = self._log(world), file.head(world, WORLD_LOG)
        if head.position and await log.hash_at(head.position) != head.hash:
            raise _DivergedError
        if mark and await OrderLog(self._bus, world).epoch() != mark.epoch:
            raise _DivergedError
        if mark and await self._seal(world, mark.holds_sequence) != mark.holds_seal:
            raise _DivergedError

    async def _copy_world(
        self, file: Generation, world: str, mark: Mark | None, began_us: int
    ) -> Mark:
        log, chain = self._log(world), ChainReader(Link, file.head(world, WORLD_LOG))
        epoch = await OrderLog(self._bus, world).epoch() or 0
        async with aclosing(_with_retries(log.read(chain.head.position))) as batches:
            async for lines in batches:
                for line in lines:
                    chain.read(line)
                file.append(world, WORLD_LOG, lines, chain.head.position)
                file.commit()
        sequence = await self._copy_holds(file, world, mark.holds_sequence if mark else 0)
        origin = (mark and mark.origin) or await log.hash_at(1) or ""
        head, seal = chain.head, await self._seal(world, sequence)
        return Mark(world, origin, epoch, head.position, head.hash, began_us, sequence, seal)

    async def _copy_holds(self, file: Generation, world: str, after: int) -> int:
        """Gives the sequence reached. A round that was cut short may have stored some already."""
        logs = HoldLogs(self._bus, world)
        last = await logs.last()
        if last is None or last.sequence <= after:
            return after
        async with aclosing(_with_retries(logs.follow(after))) as batches:
            async for stretches in batches:
                fresh: dict[str, list[bytes]] = defaultdict(list)
                for stretch in stretches:
                    log, after = hold_log(stretch.hold), stretch.sequence
                    if stretch.head.position > file.head(world, log).position:
                        fresh[log] += stretch.lines
                for log, lines in fresh.items():
                    chain = ChainReader(Link, file.head(world, log))
                    for line in lines:
                        chain.read(line)
                    if lines:
                        file.append(world, log, lines, chain.head.position)
                file.commit()
                if after >= last.sequence:
                    break
        return after

    async def _copy_buckets(self, file: Generation) -> int:
        count = 0
        for name in BUCKETS:
            bucket = self._buckets[name]
            known = {} if bucket.sequence else file.entries(name)
            for key, value in (await bucket.changes()).items():
                if value is None or known.get(key) != value:
                    file.put_entry(name, key, value)
                    count += value is not None
        return count

    async def _seal(self, world: str, sequence: int) -> str:
        stream = HoldLogs(self._bus, world).stream
        message = await self._bus.streams.get(stream, sequence) if sequence else None
        if message is None:
            return ""
        content = (message.subject, sorted(message.headers.items()), message.data)
        return sha256(msgspec.json.encode(content)).hexdigest()

    def _log(self, world: str) -> RecordLog:
        return self._logs.setdefault(world, RecordLog(self._bus, world))


class _Bucket:
    def __init__(self, bus: Bus, name: str) -> None:
        self.sequence = 0
        self._streams = bus.streams
        self._name = name

    async def changes(self) -> dict[str, bytes | None]:
        """Each key that has changed since the last call. A deleted key's value is None."""
        stream, last = f"KV_{self._name}", 0
        with bus_errors(f"look up the bucket {self._name}"), suppress(NotFoundError):
            last = (await self._streams.jetstream.stream_info(stream)).state.last_seq
        if last < self.sequence:
            raise BusError(f"The bucket {self._name} has been replaced.")
        changed: dict[str, bytes | None] = {}
        if last > self.sequence:
            async with aclosing(
                _with_retries(self._streams.read(stream, self.sequence))
            ) as batches:
                async for batch in batches:
                    for entry in batch:
                        key = entry.subject.removeprefix(f"$KV.{self._name}.")
                        changed[key] = None if KV_OP in entry.headers else entry.data
                        self.sequence = entry.sequence
                    if not (batch and batch[-1].behind):
                        break
        return changed


@asynccontextmanager
async def _noting_damage(world: str, damaged: dict[str, str]) -> AsyncIterator[None]:
    """One damaged world must not stop the backup of the others."""
    try:
        yield
    except ChainError as error:
        damaged[world] = f"One of its logs is damaged at {error}."
    except BusError as error:
        if error.passes:
            raise
        damaged[world] = str(error)


async def _with_retries(batches: AsyncGenerator[T, None]) -> AsyncGenerator[T, None]:
    """A reader would wait for an absent broker for ever, and the lag must be told meanwhile."""
    async with aclosing(batches):
        while True:
            try:
                async with asyncio.timeout(SILENCE_S):
                    batch = await anext(batches)
            except StopAsyncIteration:
                return
            except TimeoutError:
                raise NoAnswerError(f"The broker has sent nothing for {SILENCE_S} s.") from None
            yield batch
