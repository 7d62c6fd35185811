"""Restores worlds from a backup or an archive. All are verified before any is written."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from midgard_contracts.errors import ProblemError
from midgard_services.infra.worlds import require_new
from midgard_services.operations.backup.restoring import Restored, Verified, restore_world, verify
from midgard_services.operations.backup.saved import SavedWorld, find_worlds
from midgard_services.operations.errors import ToolError
from midgard_services.operations.sources.broker import connected
from midgard_services.operations.sources.source import Source

# Wraps the lines of a log, given a verb for the work, so that the caller can show progress.
Progress = Callable[[Iterable[bytes], str], Iterable[bytes]]


class Selection(NamedTuple):
    """Which world to restore, under what name, and up to which position. None sets no limit."""

    world: str | None
    new_name: str | None
    until: int | None


def restore_worlds(
    source: Path, target: Source, selection: Selection, progress: Progress
) -> list[Restored]:
    world, new_name, until = selection
    with ExitStack() as files:
        chosen = _chosen(find_worlds(source, files), source, world, bool(new_name or until))
        verified = {new_name or each.name: verify(each, until, progress) for each in chosen}
        try:
            return asyncio.run(_restore(target, verified, progress))
        except ProblemError as error:
            raise ToolError(f"{error.problem.detail} The restore can be run again.") from None


def _chosen(
    saved: list[SavedWorld], source: Path, world: str | None, only_one: bool
) -> list[SavedWorld]:
    chosen = [each for each in saved if world in (None, each.name)]
    if not chosen or (only_one and len(chosen) > 1):
        names = ", ".join(each.name for each in saved)
        raise ToolError(f"{source} holds {names}. Name one of them with --world.")
    return chosen


async def _restore(
    target: Source, verified: dict[str, Verified], progress: Progress
) -> list[Restored]:
    async with connected(target, "restore", may_be_new=True) as bus:
        for name in verified:
            await require_new(bus, name)
        return [await restore_world(bus, each, name, progress) for name, each in verified.items()]
