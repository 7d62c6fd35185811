"""Digests of the state, the same in every release: keys are sorted and defaults left out.

They cover the game, and leave out how it is being run (the epoch, the clock and the log's head),
so a restored world has the digest of the world that it was taken from.
"""

from hashlib import sha256
from typing import Final

import msgspec

from midgard_contracts.state.world import World

VERSION: Final = 1

# One record in EVERY carries the digest of one part in PARTS, in turn, so none stalls the world.
EVERY: Final = 1_024
PARTS: Final = 127

_TABLES: Final = (
    "players",
    "villages",
    "oases",
    "batches",
    "marches",
    "garrisons",
    "offers",
    "timed_marches",
    "alliances",
    "suitors",
    "holds",
)


def state_digest(world: World) -> str:
    """The digest of the whole state."""
    return _digest(world, 0, 1)


def record_digest(world: World, position: int) -> str | None:
    """The digest that the record at `position` carries, if any."""
    turn, rest = divmod(position - 1, EVERY)
    return None if rest else _digest(world, turn % PARTS, PARTS)


def _digest(world: World, part: int, parts: int) -> str:
    tables = {name: getattr(world, name) for name in _TABLES}
    tables |= {f"due.{kind}": entries for kind, entries in world.agenda.entries.items()}
    content: dict[str, object] = {"now_ms": world.now_ms, "winner": world.winner}
    for name, table in tables.items():
        if ids := sorted([key for key in table if key % parts == part]):
            content[name] = [table[key] for key in ids]
    # msgspec sorts only keys that are text, and some of the state's are numbers.
    plain = msgspec.to_builtins(content, str_keys=True)
    return f"{VERSION}:{sha256(msgspec.json.encode(plain, order='sorted')).hexdigest()}"
