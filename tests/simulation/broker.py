"""NATS in memory, below the real `Bus`. It loses, delays and repeats, as `mischief` says."""

import asyncio
import contextvars
from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from types import SimpleNamespace

from nats.js.errors import NotFoundError

from midgard_services.infra.bus import Bus, BusError, NoAnswerError, NoResponderError, Stored
from midgard_services.infra.bus.errors import SlotTakenError
from midgard_services.infra.bus.snapshots import BUCKET
from midgard_services.infra.bus.streams import API_TIMEOUT_S, StreamStatus

EPOCH_US = 1_800_000_000_000_000
SNAPSHOTS = f"OBJ_{BUCKET}"


@dataclass
class Stream:
    subject: str
    description: str
    messages: list = field(default_factory=list)
    grown: asyncio.Event = field(default_factory=asyncio.Event)


def matches(pattern, subject):
    return pattern == subject or (pattern[-1] == "*" and pattern[:-2] == subject.rpartition(".")[0])


class Broker:
    """`faults` counts those that have happened, by kind."""

    def __init__(self, dice):
        self.dice = dice
        self.loop = asyncio.get_running_loop()
        self.mischief = 0.0
        self.away = self.full = False
        self.clock_shift_us = 0
        self.faults = Counter()
        self.streams = {SNAPSHOTS: Stream(f"$O.{BUCKET}.C.*", "")}
        self.snapshot = None
        self.subscriptions = {}
        self.numbers = count()
        # What is on the wire arrives, whatever has become of its sender.
        self._wire = contextvars.Context()

    def connect(self, process):
        """Each process's clock is a little off."""
        skew_us = self.dice.randint(-200_000, 200_000)
        bus = Bus(_Client(self, process), lambda: self.true_us() + skew_us)
        bus.streams = _Streams(self, process)
        return bus

    def true_us(self):
        return EPOCH_US + round(self.loop.time() * 1e6)

    def wall_us(self):
        return self.true_us() + self.clock_shift_us

    def strikes(self, fault):
        if struck := self.dice.random() < self.mischief:
            self.faults[fault] += 1
        return struck

    def latency(self):
        return self.dice.uniform(0.0001, 3 if self.strikes("delay") else 0.003)

    def later(self, delay_s, action, *arguments):
        self.loop.call_later(delay_s, action, *arguments, context=self._wire)

    def store(self, subject, data, headers):
        stream = next((s for s in self.streams.values() if matches(s.subject, subject)), None)
        if stream is None:
            raise NoResponderError(f"No stream takes {subject}.")
        if self.full:
            raise BusError("The disk is full.")
        messages = stream.messages
        on_subject = next((m.sequence for m in reversed(messages) if m.subject == subject), 0)
        for fence, last in (("Sequence", len(messages)), ("Subject-Sequence", on_subject)):
            if int(headers.get(f"Nats-Expected-Last-{fence}", last)) != last:
                raise SlotTakenError(f"The last sequence is {last}.")
        messages.append(Stored(len(messages) + 1, subject, data, headers, self.wall_us(), 0))
        stream.grown.set()
        stream.grown.clear()
        return len(messages)

    def route(self, message):
        """To each subscriber, and to one of each queue. Says whether there were any."""
        groups = {}
        for pattern in (message.subject, message.subject.rpartition(".")[0] + ".*"):
            for each in self.subscriptions.get(pattern, ()):
                if each.process.alive:
                    groups.setdefault(each.queue or each, []).append(each)
        for group in groups.values():
            if not (self.away or self.strikes("lost message")):
                self.later(self.latency(), self.dice.choice(group).inbox.put_nowait, message)
        return bool(groups)


class _Subscription:
    def __init__(self, peers, process, queue, take):
        self.process, self.queue, self.inbox = process, queue, asyncio.Queue()
        self._peers = peers
        self._delivering = asyncio.create_task(self._deliver(take))
        peers.append(self)

    async def _deliver(self, take):
        while True:
            await take(await self.inbox.get())

    async def unsubscribe(self):
        self._peers.remove(self)
        self._delivering.cancel()


class _Client:
    """What `Bus` needs of nats-py's client."""

    def __init__(self, broker, process):
        self._broker, self._process = broker, process

    @property
    def is_connected(self):
        return self._process.alive and not self._broker.away

    def jetstream(self, **_):
        return None

    def new_inbox(self):
        return f"_INBOX.{next(self._broker.numbers)}"

    async def flush(self):
        await asyncio.sleep(0)

    async def subscribe(self, subject, queue="", cb=None):
        peers = self._broker.subscriptions.setdefault(subject, [])
        return _Subscription(peers, self._process, queue, cb)

    async def publish(self, subject, data, reply="", headers=None):
        message = SimpleNamespace(subject=subject, data=data, reply=reply, headers=headers)
        if self.is_connected and not self._broker.route(message) and reply:
            await self.publish(reply, b"", "", {"Status": "503"})


class _Streams:
    """Stands for `Streams`, and for the little that is asked of JetStream directly."""

    def __init__(self, broker, process):
        self._broker, self._process = broker, process
        self.jetstream = self

    async def create(self, stream, subject, description):
        streams = self._broker.streams
        await self._ask(lambda: streams.setdefault(stream, Stream(subject, description)))

    async def description(self, stream):
        found = await self._ask(lambda: self._broker.streams.get(stream))
        return found.description if found else None

    async def append(self, subject, data, headers=None):
        headers = dict(headers or {})
        return await self._ask(lambda: self._broker.store(subject, data, headers))

    async def status(self, stream):
        return await self._ask(lambda: StreamStatus(self._broker.wall_us(), 0, 0))

    async def stream_info(self, stream, subjects_filter):
        """Abandoned chunks are not simulated."""
        return SimpleNamespace(state=SimpleNamespace(subjects=None))

    async def get(self, stream, sequence):
        found = await self._ask(lambda: self._messages(stream)[sequence - 1 : sequence])
        return found[0] if found else None

    async def last(self, stream, subject):
        def find():
            backwards = reversed(self._messages(stream))
            return next((each for each in backwards if matches(subject, each.subject)), None)

        return await self._ask(find)

    async def read(self, stream, after=0, subject=None):
        broker, is_first = self._broker, True
        while True:
            await asyncio.sleep(broker.latency())
            if broker.away or stream not in broker.streams:
                await asyncio.sleep(0.3)
                continue
            unread = self._messages(stream)[after:]
            unread = [each for each in unread if not subject or matches(subject, each.subject)]
            batch = unread[: broker.dice.choice((1, 3, 512))]
            if batch or is_first:
                is_first, after = False, batch[-1].sequence if batch else after
                yield [m._replace(behind=len(unread) - n) for n, m in enumerate(batch, 1)]
            else:
                await broker.streams[stream].grown.wait()

    async def key_value(self, name):
        """Only world cards are put, and no simulated service reads them."""

        async def put(key, value):
            await self._ask(lambda: None)

        return SimpleNamespace(put=put, create=put)

    async def object_store(self, name):
        return SimpleNamespace(get_info=self._snapshot_info, put=self._put_snapshot)

    async def _snapshot_info(self, name):
        if (nuid := await self._ask(lambda: self._broker.snapshot)) is None:
            raise NotFoundError
        return SimpleNamespace(nuid=nuid)

    async def _put_snapshot(self, name, data):
        broker, nuid = self._broker, next(self._broker.numbers)
        if broker.mischief and broker.dice.random() < 0.3:
            data = torn(data, broker)
        await self.append(f"$O.{BUCKET}.C.{nuid}", data)
        await self._ask(lambda: setattr(broker, "snapshot", nuid))

    def _messages(self, stream):
        return self._broker.streams[stream].messages if stream in self._broker.streams else []

    async def _ask(self, act):
        """A request that is given up on may still be carried out, later, and even twice."""
        broker, answer = self._broker, self._broker.loop.create_future()
        if broker.away or not self._process.alive:
            await asyncio.sleep(0)
            raise NoResponderError("The broker is away.")

        def arrive():
            if broker.away:
                return
            try:
                outcome = (act(), None)
            except BusError as error:
                outcome = (None, error)
            if not broker.strikes("lost acknowledgement"):
                broker.later(broker.latency(), settle, outcome)

        def settle(outcome):
            if not answer.done():
                answer.set_result(outcome)

        for _ in range(1 + broker.strikes("duplicate") - broker.strikes("lost request")):
            broker.later(broker.latency(), arrive)
        broker.later(API_TIMEOUT_S, settle, (None, NoAnswerError("The broker did not answer.")))
        value, error = await answer
        if error:
            raise error
        return value


def torn(data, broker):
    broker.faults["torn snapshot"] += 1
    cut = broker.dice.randrange(len(data))
    return broker.dice.choice((data[:cut], data[:cut] + bytes(len(data) - cut)))
