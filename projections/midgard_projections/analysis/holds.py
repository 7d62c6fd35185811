"""The holds as their logs last summed them up."""

from collections.abc import Iterable
from typing import Final, Self

import msgspec
from msgspec import Struct

from midgard_contracts.holds.records import hold_of
from midgard_contracts.holds.views import BountyRow, Summary


class _Summed(Struct):
    log: str
    summary: Summary | None = None


_decode: Final = msgspec.json.Decoder(_Summed).decode


class HoldSummaries:
    def __init__(self) -> None:
        self._latest: dict[int, Summary] = {}
        # A summary forgets the bounties that closed long ago.
        self._bounties: dict[int, dict[int, BountyRow]] = {}

    def encoded(self) -> bytes:
        return msgspec.msgpack.encode((self._latest, self._bounties))

    @classmethod
    def decoded(cls, data: bytes) -> Self:
        summaries = cls()
        shape = tuple[dict[int, Summary], dict[int, dict[int, BountyRow]]]
        summaries._latest, summaries._bounties = msgspec.msgpack.decode(data, type=shape)
        return summaries

    def note(self, lines: Iterable[bytes]) -> None:
        """Take the next lines of any holds."""
        for record in map(_decode, lines):
            if record.summary and (hold := hold_of(record.log)):
                self._latest[hold] = record.summary
                bounties = self._bounties.setdefault(hold, {})
                bounties.update((bounty.id, bounty) for bounty in record.summary.bounties)

    def rows(self) -> list[dict[str, object]]:
        return [
            {
                "id": hold,
                "hold": summary.hold,
                "adventurers": summary.adventurers,
                "bounties": list(self._bounties[hold].values()),
            }
            for hold, summary in self._latest.items()
        ]
