"""Shares the deciding of a long log between two cores."""

import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import Final, NamedTuple

from midgard_contracts.records import WORLD_LOG
from midgard_services.operations.audit.replay import Replay
from midgard_services.operations.audit.worker import Worker

# A shorter log is through before a second process has started.
RECORDS_ALONE: Final = 2_000
BLOCK_BYTES: Final = 512 * 1024
BLOCKS_AHEAD: Final = 16

Entry = tuple[str, bytes]


class _Block(NamedTuple):
    """`error` is what the source raised after these entries. It must wait for its turn."""

    entries: list[Entry]
    error: Exception | None


def shared_out(
    entries: Iterable[Entry], replay: Replay
) -> Generator[tuple[str, bytes, bool], None, None]:
    """Each entry, and whether it is vouched for. Give `replay` each before asking for the next."""
    unread = iter(entries)
    share_from = (replay.world.position if replay.world else 0) + RECORDS_ALONE
    has_cores = _cores() > 1
    for log, line in unread:
        yield log, line, False
        if has_cores and replay.world and replay.world.position >= share_from:
            try:
                second = Worker(replay)
            except OSError:  # no more processes are allowed
                has_cores = False
                continue
            with closing(second):
                yield from _with(second, _blocks(unread))


def _with(second: Worker, blocks: Iterator[_Block]) -> Iterator[tuple[str, bytes, bool]]:
    ahead: deque[tuple[_Block, int | None]] = deque()
    while True:
        while len(ahead) < BLOCKS_AHEAD and (block := next(blocks, None)):
            lines = [line for log, line in block.entries if log == WORLD_LOG]
            ahead.append((block, second.give(lines)))
        if not ahead:
            return
        block, ticket = ahead.popleft()
        is_vouched = ticket is not None and second.vouches_for(ticket)
        for log, line in block.entries:
            yield log, line, is_vouched
        if block.error:
            raise block.error


def _blocks(unread: Iterator[Entry]) -> Iterator[_Block]:
    entries, size = [], 0
    try:
        for entry in unread:
            entries.append(entry)
            size += len(entry[1])
            if size >= BLOCK_BYTES:
                yield _Block(entries, None)
                entries, size = [], 0
    except Exception as error:
        yield _Block(entries, error)
    else:
        yield _Block(entries, None)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
