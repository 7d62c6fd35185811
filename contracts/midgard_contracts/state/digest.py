"""Digests of a world's state, which come out the same in every release.

Keys are sorted, and a field is left out if it is at its default or is newer than the world's
revision. So a field or a table that a later release adds changes no old digest.
"""

from hashlib import sha256
from typing import Any, Final, get_args, get_origin

import msgspec
from msgspec.structs import FieldInfo, fields

from midgard_contracts.added_fields import added_in, as_of, default_of
from midgard_contracts.state.entities import Entity
from midgard_contracts.state.parts import Parts
from midgard_contracts.state.world import World

# The version of the method, which is the digest's prefix.
VERSION: Final = 1

# One record in EVERY carries the digest of one part in PARTS, in turn, so none stalls the world.
EVERY: Final = 1_024
PARTS: Final = 127

# What the world was made with, and how it is being run. Without these, a restored or upgraded
# world has the digest of the world that it came from. Every other field of `World` is digested.
_LEFT_OUT: Final = frozenset(
    {"seed", "rules", "rules_revision", "reserved"}
    | {"clock", "position", "hash", "epoch", "place", "wall_us", "orders", "parked"}
)
_BY_NAME: Final = frozenset({"now_ms", "winner", "agenda"})


def _is_table(field: FieldInfo) -> bool:
    """Whether the field holds entities by id. A record's digest covers one part of such a table."""
    annotation = field.type.__origin__ if hasattr(field.type, "__metadata__") else field.type
    if get_origin(annotation) is not dict:
        return False
    key, value = get_args(annotation)
    return key is int and isinstance(value, type) and issubclass(value, Entity)


_FIELDS: Final = [field for field in fields(World) if field.name not in _LEFT_OUT | _BY_NAME]
_TABLES: Final = [field for field in _FIELDS if _is_table(field)]
_OTHERS: Final = [field for field in _FIELDS if not _is_table(field)]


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
    tables = {field.name: getattr(world, field.name) for field in _known(world, _TABLES)}
    return tables | {f"due.{kind}": entries for kind, entries in world.agenda.entries.items()}


def _known(world: World, candidates: list[FieldInfo]) -> list[FieldInfo]:
    return [field for field in candidates if added_in(field) <= world.rules_revision]


def _digest(world: World, covered: dict[str, list[object]]) -> str:
    content: dict[str, object] = {"now_ms": world.now_ms, "winner": world.winner}
    content |= {name: values for name, values in covered.items() if values}
    for field in _known(world, _OTHERS):
        if (value := getattr(world, field.name)) != default_of(field):
            content[field.name] = value
    # msgspec sorts only keys that are text, and some of the state's are numbers.
    plain = msgspec.to_builtins(as_of(world.rules_revision, content), str_keys=True)
    return f"{VERSION}:{sha256(msgspec.json.encode(plain, order='sorted')).hexdigest()}"
