"""Digests of the state, the same in every release: keys are sorted and defaults left out.

They cover the game, and leave out how it is being run (the epoch, the clock and the log's head),
so a restored world has the digest of the world that it was taken from.
"""

from hashlib import sha256
from typing import Any, Final

import msgspec

from midgard_contracts.state.parts import Parts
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
    tables = _tables(world).items()
    return _digest(world, {name: [table[key] for key in sorted(table)] for name, table in tables})


def record_digest(world: World, position: int) -> str | None:
    """The digest that the record at `position` carries, if any."""
    turn, rest = divmod(position - 1, EVERY)
    if rest:
        return None
    covered = {}
    for name, table in _tables(world).items():
        if name not in world.parts:
            world.parts[name] = Parts(PARTS)
        covered[name] = world.parts[name].values(table, turn % PARTS)
    return _digest(world, covered)


def _tables(world: World) -> dict[str, dict[int, Any]]:
    tables = {name: getattr(world, name) for name in _TABLES}
    return tables | {f"due.{kind}": entries for kind, entries in world.agenda.entries.items()}


def _digest(world: World, covered: dict[str, list[object]]) -> str:
    content: dict[str, object] = {"now_ms": world.now_ms, "winner": world.winner}
    content |= {name: values for name, values in covered.items() if values}
    # msgspec sorts only keys that are text, and some of the state's are numbers.
    plain = msgspec.to_builtins(content, str_keys=True)
    return f"{VERSION}:{sha256(msgspec.json.encode(plain, order='sorted')).hexdigest()}"
