"""Writes a finished round's archive for the public."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final

import msgspec

from midgard_contracts.chain import EMPTY, Head
from midgard_contracts.commitment import seed_commitment
from midgard_contracts.events.players import PlayerErased
from midgard_contracts.events.world import RoundEnded, RoundWon, WorldCreated
from midgard_contracts.records import WORLD_LOG, Record
from midgard_services.infra.archive import log_of
from midgard_services.operations.errors import ToolError
from midgard_services.operations.export import export_archive
from midgard_services.operations.sources.source import Source

_READABLE_BY_ALL: Final = 0o644
_decode: Final = msgspec.json.Decoder(Record).decode


class Publication(msgspec.Struct):
    """`erased_players` were erased from the views, but the archive still has their names."""

    world: str = ""
    head: Head = EMPTY
    seed_commitment: str = ""
    erased_players: int = 0


def publish_archive(source: Source, out: Path) -> Publication:
    """Nothing is written unless the log says that the round is over."""
    publication = Publication()

    def screened(lines: Iterable[bytes]) -> Iterator[bytes]:
        is_over = False
        for line in lines:
            for event in _decode(line).events if log_of(line) == WORLD_LOG else ():
                is_over |= isinstance(event, RoundWon | RoundEnded)
                publication.erased_players += isinstance(event, PlayerErased)
                if isinstance(event, WorldCreated):
                    publication.seed_commitment = seed_commitment(event.seed)
            yield line
        if not is_over:
            raise ToolError(
                "The round is not over, and its archive would show the seed and every hidden army."
                " End the round first, or use `midgard export` for a private copy."
            )

    publication.world, heads = export_archive(source, out, screened)
    publication.head = heads[WORLD_LOG]
    out.chmod(_READABLE_BY_ALL)
    return publication
