"""A second process that decides some blocks of the log again, ahead of the audit.

The worker can only confirm that a block is sound. The audit decides every other block itself, so
the report is the same with the worker, without it, and if it dies.
"""

import os
import select
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Final

import msgspec

from midgard_contracts.records import Record
from midgard_contracts.state.snapshot import decode_snapshot, encode_snapshot
from midgard_services.infra.garbage import collect_garbage_seldom
from midgard_services.operations.audit.replay import Replay
from midgard_services.operations.audit.report import Report

# With fewer than this many blocks waiting, the worker decides the next one. Otherwise it only
# applies the block's events, to catch up.
_BUSY: Final = 8
_MAX_BACKLOG: Final = 32
_LENGTH_BYTES: Final = 8
_VOUCHED, _NOT_VOUCHED = b"+", b"-"


class Worker:
    """Starts from the current state of `replay`. Close it after use."""

    def __init__(self, replay: Replay) -> None:
        assert replay.world is not None
        self._process = subprocess.Popen(
            # -P keeps Python from importing a package of the same name from the current folder.
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Ctrl-C must reach only the audit, which then stops the worker.
            process_group=0,
        )
        assert self._process.stdin
        assert self._process.stdout
        self._requests, self._answers = self._process.stdin, self._process.stdout
        self._sending = ThreadPoolExecutor(1, "audit-worker")
        self._sent = self._answered = 0
        self._vouched: set[int] = set()
        self._is_gone = False
        self._send(replay.ahead_of_clock, encode_snapshot(replay.world))

    def give(self, lines: list[bytes]) -> int | None:
        """Send the log's next lines. Return a ticket if the worker is going to decide them."""
        self._read_answers(until=self._sent - _MAX_BACKLOG)
        if self._is_gone:
            return None
        decides = self._answered > 0 and self._sent - self._answered < _BUSY
        self._send(decides, lines)
        return self._sent if decides else None

    def vouches_for(self, ticket: int) -> bool:
        self._read_answers(until=ticket)
        vouches = ticket in self._vouched
        self._vouched.discard(ticket)
        return vouches

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._sending.shutdown(cancel_futures=True)
        self._answers.close()
        with suppress(BrokenPipeError):
            self._requests.close()

    def _send(self, *message: object) -> None:
        self._sent += 1
        self._sending.submit(_write, self._requests, msgspec.msgpack.encode(message))

    def _read_answers(self, until: int) -> None:
        """Read the answers that have arrived, and wait for all up to the ticket `until`."""
        while not self._is_gone and (self._answered < until or _is_ready(self._answers)):
            answer = os.read(self._answers.fileno(), 1)
            self._is_gone = not answer
            self._answered += 1
            if answer == _VOUCHED:
                self._vouched.add(self._answered)


def _is_ready(pipe: IO[bytes]) -> bool:
    poll = select.poll()
    poll.register(pipe, select.POLLIN)
    return bool(poll.poll(0))


def _write(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(_LENGTH_BYTES) + message)
    pipe.flush()


def _read(pipe: IO[bytes]) -> bytes:
    return pipe.read(int.from_bytes(pipe.read(_LENGTH_BYTES)))


def _serve(requests: IO[bytes], answers: int) -> None:
    """The worker's main loop. A fault ends it, and the audit then finds and reports that fault."""
    ahead_of_clock, state = msgspec.msgpack.decode(_read(requests))
    report, decode = Report(), msgspec.json.Decoder(Record).decode
    replay = Replay(report, decode_snapshot(state)[0])
    replay.ahead_of_clock = ahead_of_clock
    os.write(answers, _NOT_VOUCHED)
    while message := _read(requests):
        decides, lines = msgspec.msgpack.decode(message)
        remarks = report.failed_records + report.undecided_records
        for line in lines:
            if decides:
                replay.check(decode(line), line)
            else:
                replay.follow(decode(line))
        is_plain = remarks == report.failed_records + report.undecided_records
        os.write(answers, _VOUCHED if decides and is_plain else _NOT_VOUCHED)


if __name__ == "__main__":
    collect_garbage_seldom()
    _serve(sys.stdin.buffer, sys.stdout.fileno())
