"""Collects checkpoints from every gateway during a trial, and holds them against the final log."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from itertools import cycle
from typing import Final

import httpx
import structlog

from midgard_contracts.chain import hash_of
from midgard_services.infra.transparency.checkpoints import Checkpoint
from midgard_services.infra.transparency.merkle import Frontier, TreeHead
from midgard_services.infra.transparency.notes import VerifierKey
from midgard_services.lab.chaos.players import WORLD

_LOG: Final = f"/v1/worlds/{WORLD}/log"
_EVERY_S: Final = 0.1

logger = structlog.get_logger()


async def collect_checkpoints(
    gateways: Sequence[httpx.AsyncClient], seen: list[TreeHead], stop: asyncio.Event
) -> None:
    """Ask one gateway after another until `stop` is set and at least one has answered."""
    key = None
    for gateway in cycle(gateways):
        with suppress(httpx.HTTPError):
            key = key or VerifierKey.parse(await _text(gateway, "key"))
            seen.append(Checkpoint.open(await _text(gateway, "checkpoint"), key).head)
            # Said at once, so that it shows beside the fault that caused it.
            if len(seen) > 1 and seen[-1].size < seen[-2].size:
                logger.error("checkpoint_shrank", size=seen[-1].size, before=seen[-2].size)
        if stop.is_set() and seen:
            return
        await asyncio.sleep(_EVERY_S)


def false_checkpoints(seen: Sequence[TreeHead], lines: Sequence[bytes]) -> int:
    """Count those that are not of the log's first records, or are smaller than an earlier one."""
    tree, true = Frontier(), set()
    for line in lines:
        tree.append(hash_of(line))
        true.add(TreeHead(tree.size, tree.root()))
    false = largest = 0
    for head in seen:
        false += head not in true or head.size < largest
        largest = max(largest, head.size)
    return false


async def _text(gateway: httpx.AsyncClient, name: str) -> str:
    return (await gateway.get(f"{_LOG}/{name}")).raise_for_status().text
