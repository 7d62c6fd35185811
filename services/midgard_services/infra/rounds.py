"""What outlives a world: its results in the hall of fame, and which world is the default."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import Final

import msgspec
from msgspec.structs import replace

from midgard_contracts.rounds import Results
from midgard_services.infra.accounts.bucket import Bucket
from midgard_services.infra.bus import Bus
from midgard_services.infra.documents import Documents

ROUNDS: Final = "midgard-rounds"
FIRST_WORLD: Final = "main"
# Every other key is `results.WORLD`.
_DEFAULT_KEY: Final = "default"
_decode: Final = msgspec.json.Decoder(Results).decode


class Rounds:
    def __init__(self, bus: Bus, bucket: Bucket) -> None:
        self._bucket = bucket
        self.results = Documents(bus, bucket, "results", Results)

    async def default_of(self, worlds: Collection[str]) -> str | None:
        """The one that the operator chose, or else `main`, or else the first by name."""
        chosen = (await self._bucket.get(_DEFAULT_KEY) or b"").decode()
        return next((w for w in (chosen, FIRST_WORLD, *sorted(worlds)) if w in worlds), None)

    async def set_default(self, world: str) -> None:
        await self._bucket.put(_DEFAULT_KEY, world.encode())

    async def is_retired(self, world: str) -> bool:
        results = await self.results.get(world)
        return results is not None and results.retired

    async def rename(self, player: int, name: str) -> None:
        """Show a player under another name in the results of every round."""
        for world, results in (await self.results.scan()).items():
            if _renamed(player, name, results) != results:
                await self.results.change(world, partial(_renamed, player, name))


async def open_rounds(bus: Bus) -> Rounds:
    return Rounds(bus, await Bucket.open(bus, ROUNDS))


def retired_in(saved: Mapping[str, bytes]) -> set[str]:
    """The worlds that a backup's entries say were retired."""
    found = (_decode(value) for key, value in saved.items() if key != _DEFAULT_KEY)
    return {results.world for results in found if results.retired}


async def restore_rounds(bus: Bus, saved: Mapping[str, bytes], finished: str | None) -> None:
    """Add what is missing here: the default, and the results of `finished` and of retired worlds.

    Any other results may tell of an ending that the restore has undone.
    """
    bucket, wanted = await Bucket.open(bus, ROUNDS), retired_in(saved) | {finished}
    for key, value in saved.items():
        if key == _DEFAULT_KEY or _decode(value).world in wanted:
            await bucket.create(key, value)


def _renamed(player: int, name: str, results: Results | None) -> Results:
    assert results, "results are never deleted"
    winner = results.winner
    return replace(
        results,
        winner=replace(winner, name=name) if winner and winner.player_id == player else winner,
        leaderboards={
            board: [replace(row, name=name) if row.id == player else row for row in rows]
            for board, rows in results.leaderboards.items()
        },
    )
