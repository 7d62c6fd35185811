"""A second process that decides some blocks of the log again, ahead of the audit.

It only ever vouches for a block. Whatever it has not vouched for, the audit decides itself, so the
report is the same with it, without it, and if it dies.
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

# It is given blocks to decide while it has fewer than this to get through, and else only to fold.
_BUSY: Final = 8
_MAX_BACKLOG: Final = 32
_LENGTH_BYTES: Final = 8
_VOUCHED, _NOT_VOUCHED = b"+", b"-"


class Worker:
    """Goes on from where `replay` stands. Close it after use."""

    def __init__(self, replay: Replay) -> None:
        assert replay.world is not None
        self._process = subprocess.Popen(
            # -P, or a folder of the same name in the user's own would be run.
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Ctrl-C is for the audit, which then ends this one.
            process_group=0,
        )
        assert self._process.stdin
        assert self._process.stdout
        self._requests, self._answers = self._process.stdin, self._process.stdout
        self._sending = ThreadPoolExecutor(1, "audit-second")
        self._sent = self._answered = 0
        self._vouched: set[int] = set()
        self._is_gone = False
        self._send(replay.ahead_of_clock, encode_snapshot(replay.world))

    def give(self, lines: list[bytes]) -> int | None:
        """Pass on the log's next lines. If it is to decide them, this gives a ticket."""
        self._hear(until=self._sent - _MAX_BACKLOG)
        if self._is_gone:
            return None
        decides = self._answered > 0 and self._sent - self._answered < _BUSY
        self._send(decides, lines)
        return self._sent if decides else None

    def vouches_for(self, ticket: int) -> bool:
        self._hear(until=ticket)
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

    def _hear(self, until: int) -> None:
        """Take the answers that have come, and wait for those up to a ticket."""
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
    """A fault ends the process, and leaves it to the audit to find and name."""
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
