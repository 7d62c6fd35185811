"""Decodes a record into types that encode every field.

The log leaves out a field that is at its default. In SQL that would read as NULL, and a query for
`accepted = false` would silently find nothing.
"""

from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Annotated, Any, Final, Union, get_args, get_origin

import msgspec
from msgspec import Struct
from msgspec.structs import fields

from midgard_contracts.commands import AnyCommand
from midgard_contracts.events import AnyEvent


def _in_full(shape: Any) -> Any:
    origin, parts = get_origin(shape), get_args(shape)
    if origin is Annotated:
        return _in_full(parts[0])
    if origin in (Union, UnionType):
        return reduce(or_, map(_in_full, parts))
    if origin in (tuple, list, dict):
        return origin[tuple(map(_in_full, parts))]
    return _twin(shape) if isinstance(shape, type) and issubclass(shape, Struct) else shape


@cache
def _twin(struct: type[Struct]) -> type[Struct]:
    config = struct.__struct_config__
    members = [
        (
            each.name,
            _in_full(each.type),
            msgspec.field(
                default=each.default, default_factory=each.default_factory, name=each.encode_name
            ),  # type: ignore[call-overload]
        )
        for each in fields(struct)
    ]
    return msgspec.defstruct(
        struct.__name__, members, kw_only=True, tag=config.tag, tag_field=config.tag_field, gc=False
    )


_Order: Final = msgspec.defstruct("Order", [("command", _in_full(AnyCommand))])
_Record: Final = msgspec.defstruct(
    "Record",
    [("order", _Order | None, None), ("events", tuple[_in_full(AnyEvent), ...], ())],  # type: ignore[misc]
)
_decode: Final = msgspec.json.Decoder(_Record).decode


def spelled_out(line: bytes) -> tuple[object, tuple[Struct, ...]]:
    """A stored record's command, if it has one, and its events."""
    record: Any = _decode(line)
    return record.order and record.order.command, record.events
