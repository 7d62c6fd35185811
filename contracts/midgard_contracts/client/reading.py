"""Reads answers, even those of a newer server.

An unknown field is dropped, and so is a list's item that is or holds an event of an unknown type.
An unknown word, such as a new mission, is passed on as it is.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, overload

import msgspec
from msgspec import inspect

from midgard_contracts.client.errors import ClientError

T = TypeVar("T")


class UnknownTypeError(ClientError):
    """An object's `type` is newer than this client."""


@overload
def read(data: bytes | str | msgspec.Raw, shape: type[T]) -> T: ...
@overload
def read(data: bytes | str | msgspec.Raw, shape: object) -> Any: ...
def read(data: bytes | str | msgspec.Raw, shape: Any) -> Any:
    try:
        with suppress(msgspec.ValidationError):
            return _decoder(shape).decode(data)
        return _build(msgspec.json.decode(data), _outline(shape))
    except (TypeError, ValueError, msgspec.DecodeError) as error:
        raise ClientError(f"The answer is not one of Midgard's: {error}.") from error


@cache
def _decoder(shape: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(shape)


@cache
def _outline(shape: Any) -> inspect.Type:
    return inspect.type_info(shape)


def _build(value: Any, shape: inspect.Type) -> Any:
    match shape, value:
        case inspect.UnionType(), _:
            return _build(value, _member(value, shape))
        case inspect.StructType(fields=fields, cls=cls), dict():
            given = (field for field in fields if field.encode_name in value)
            return cls(**{f.name: _build(value[f.encode_name], f.type) for f in given})
        case inspect.DictType(key_type=keys, value_type=items), dict():
            name = int if isinstance(keys, inspect.IntType) else str
            return {name(key): _build(item, items) for key, item in value.items()}
        case inspect.ListType(item_type=items), list():
            return list(_known(value, items))
        case inspect.VarTupleType(item_type=items), list():
            return tuple(_known(value, items))
        case inspect.TupleType(item_types=row), list() if len(value) >= len(row):
            return tuple(map(_build, value, row))
        case _ if _is_plain(value, shape):
            return value
    raise TypeError(f"a {type(value).__name__} stands where it cannot")


def _is_plain(value: Any, shape: inspect.Type) -> bool:
    match shape, value:
        case (inspect.StrType() | inspect.LiteralType(), str()) | (inspect.BoolType(), bool()):
            return True
        case (inspect.IntType(), int()) | (inspect.FloatType(), int() | float()):
            return True
        case (inspect.NoneType(), None) | (inspect.AnyType(), _):
            return True
    return False


def _member(value: Any, union: inspect.UnionType) -> inspect.Type:
    tagged = {m.tag: m for m in union.types if isinstance(m, inspect.StructType) and m.tag}
    if tagged and isinstance(value, dict):
        if value.get("type") not in tagged:
            raise UnknownTypeError(f"The type {value.get('type')!r} is newer than this client.")
        return tagged[value["type"]]
    return next((member for member in union.types if _is_plain(value, member)), union.types[0])


def _known(items: list[Any], shape: inspect.Type) -> Iterator[Any]:
    for item in items:
        with suppress(UnknownTypeError):
            yield _build(item, shape)
