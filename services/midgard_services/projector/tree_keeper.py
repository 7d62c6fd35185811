"""Keeps a world's Merkle tree up to date with its stored records."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from pathlib import Path
from typing import Final

import structlog

from midgard_contracts.chain import EMPTY, ChainReader, Head, Link, hash_of
from midgard_services.infra.bus import RecordLog
from midgard_services.projector.progress import Progress
from midgard_services.projector.tree_file import TILE_WIDTH, TreeFile, TreeFileError

TREE_FILE: Final = "tree.sqlite"

logger = structlog.get_logger()


class TreeKeeper:
    """The follower passes on the lines that it has verified, so the log is not read twice.

    Only a tree that is behind the follower reads the log itself, as after an upgrade.
    """

    def __init__(self, path: Path, log: RecordLog) -> None:
        self._path = path
        self._log = log
        self._wanted = 0
        self._is_behind = asyncio.Event()
        try:
            self.tree = TreeFile(path)
        except TreeFileError as error:
            self._start_afresh(error)
        self.grown = Progress(self.tree.size)

    def take(self, after: int, lines: Sequence[bytes]) -> None:
        """Add stored and verified lines, which follow the position `after`."""
        self._wanted = max(self._wanted, after + len(lines))
        if after > self.tree.size:
            self._is_behind.set()
            return
        try:
            self.tree.extend(map(hash_of, lines[self.tree.size - after :]))
        except TreeFileError as error:
            self.discard(error)
        self.grown.advance(self.tree.size)

    async def keep(self) -> None:
        while True:
            await self._is_behind.wait()
            self._is_behind.clear()
            while self.tree.size < self._wanted:
                try:
                    await self._catch_up()
                except TreeFileError as error:
                    self.discard(error)

    def discard(self, cause: Exception) -> None:
        """Throw the tree away. `keep` builds it again from the log."""
        self._wanted = max(self._wanted, self.tree.size)
        self.tree.close()
        self._start_afresh(cause)
        self.grown.advance(0)
        self._is_behind.set()

    async def discard_if_foreign(self) -> None:
        """A record's hash covers all before it, so the last one shows whose history this is."""
        try:
            if self.tree.size and not await self._log.contains(self._head()):
                raise TreeFileError(f"the log does not have its record {self.tree.size}")
        except TreeFileError as error:
            self.discard(error)
            self._wanted = 0

    def _start_afresh(self, cause: Exception) -> None:
        logger.warning("tree_discarded", cause=str(cause))
        TreeFile.remove(self._path)
        self.tree = TreeFile(self._path)

    def _head(self) -> Head:
        size = self.tree.size
        return Head(size, self.tree.record_hash(size)) if size else EMPTY

    async def _catch_up(self) -> None:
        tree, chain = self.tree, ChainReader(Link, self._head())
        async with aclosing(self._log.read(tree.size)) as batches:
            async for lines in batches:
                for start in range(0, len(lines), TILE_WIDTH):
                    if self.tree is not tree:
                        return
                    after, some = chain.head.position, lines[start : start + TILE_WIDTH]
                    for line in some:
                        chain.read(line)
                    self.take(after, some)
                    # Yield, so that views are still answered meanwhile.
                    await asyncio.sleep(0)


@asynccontextmanager
async def open_tree(folder: Path, log: RecordLog, folded: int) -> AsyncIterator[TreeKeeper]:
    """`folded` is the position after which the follower starts."""
    keeper = TreeKeeper(folder / TREE_FILE, log)
    try:
        await keeper.discard_if_foreign()
        keeper.take(folded, ())
        yield keeper
    finally:
        keeper.tree.close()
