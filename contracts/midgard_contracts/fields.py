"""What the fields of commands and events mean, as declared by their types.

A type such as `values.Text` or `values.PlayerId` is an `Annotated` type that carries a `Meaning`.
Code that must treat all text or all ids alike asks for them here, so a new field is covered
whatever its name. A meaning changes neither a message's bytes nor its schema.
"""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import cache, reduce
from operator import or_
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

from msgspec import Struct
from msgspec.structs import fields, replace

S = TypeVar("S", bound=Struct)


class Meaning(Enum):
    """The types that carry these are in `values`, which says what each one brings about."""

    TEXT = auto()
    PLAYER_NAME = auto()
    VILLAGE_NAME = auto()
    SERVER_TEXT = auto()
    SECRET = auto()

    UNIT_KIND = auto()
    BUILDING_KIND = auto()
    OTHER_KIND = auto()
    BUILDING_INDEX = auto()
    BUILDING_LEVEL = auto()
    COORDINATE = auto()

    PLAYER_ID = auto()
    VILLAGE_ID = auto()
    MARCH_ID = auto()
    JOB_ID = auto()
    ALLIANCE_ID = auto()
    HOLD_ID = auto()
    OTHER_ID = auto()

    # A meaning is part of a cache's key for every command, and `Enum` hashes slowly, in Python.
    __hash__ = object.__hash__


# Takes a value and its path in the message, such as `members[0].village`, and gives its new value.
Change = Callable[[Any, str], Any]
_Walker = Callable[[Any, str, Change], Any]


def rewrite(message: S, meaning: Meaning, change: Change) -> S:
    """The message with `change` applied to each value of this meaning, however deep it lies.

    If no value changes, the result is the very same object.
    """
    return _walk_struct(message, meaning, "", change)


def find(message: Struct, meaning: Meaning) -> list[tuple[str, Any]]:
    """The path and value of everything with this meaning. A map's keys have the map's path."""
    found: list[tuple[str, Any]] = []
    if not _walkers(type(message), meaning):
        return found

    def note(value: Any, path: str) -> Any:
        found.append((path, value))
        return value

    _walk_struct(message, meaning, "", note)
    return found


def names_of(shape: Any, meaning: Meaning) -> frozenset[str]:
    """The JSON names of the fields that hold this meaning, in a type or any struct within it."""
    return frozenset(
        field.encode_name
        for struct in structs_in(shape)
        for field in fields(struct)
        if declares(field.type, meaning)
    )


def declares(shape: Any, meaning: Meaning) -> bool:
    """Whether a field's type carries this meaning. The fields of a struct in it do not count."""
    return shape is meaning or any(declares(part, meaning) for part in get_args(shape))


def structs_in(shape: Any) -> list[type[Struct]]:
    """Each struct that a value of this type can be or hold, once."""
    found = list(dict.fromkeys(_outermost_structs(shape)))
    for struct in found:
        for field in fields(struct):
            found += [each for each in _outermost_structs(field.type) if each not in found]
    return list(dict.fromkeys(found))


def _outermost_structs(shape: Any) -> Iterator[type[Struct]]:
    if _is_struct(shape):
        yield shape
    for part in get_args(shape):
        yield from _outermost_structs(part)


def _is_struct(shape: Any) -> bool:
    return get_origin(shape) is None and isinstance(shape, type) and issubclass(shape, Struct)


def _walk_struct(value: S, meaning: Meaning, path: str, change: Change) -> S:
    for name, label, walk in _walkers(type(value), meaning):
        old = getattr(value, name)
        new = walk(old, f"{path}.{label}" if path else label, change)
        if new is not old and new != old:
            value = replace(value, **{name: new})
    return value


@cache
def _walkers(struct: type[Struct], meaning: Meaning) -> tuple[tuple[str, str, _Walker], ...]:
    """Reading a type is slow, and the resolver asks for every order, so each is read once."""
    return tuple(
        (field.name, field.encode_name, walker)
        for field in fields(struct)
        if (walker := _walker(field.type, meaning)) is not _keep
    )


def _walker(shape: Any, meaning: Meaning) -> _Walker:
    origin, parts = get_origin(shape), get_args(shape)
    if not (declares(shape, meaning) or any(_outermost_structs(shape))):
        return _keep
    if origin is Annotated:
        return _apply if meaning in parts[1:] else _walker(parts[0], meaning)
    if origin in (Union, UnionType) and NoneType in parts:
        inner = _walker(reduce(or_, (each for each in parts if each is not NoneType)), meaning)
        return lambda value, path, change: None if value is None else inner(value, path, change)
    if _is_struct(shape) or (origin in (Union, UnionType) and all(map(_is_struct, parts))):
        return lambda value, path, change: _walk_struct(value, meaning, path, change)
    if origin is dict:
        return _map_walker(_walker(parts[0], meaning), _walker(parts[1], meaning))
    if origin in (list, tuple):
        return _sequence_walker([_walker(each, meaning) for each in parts if each is not ...])
    raise TypeError(f"Cannot look for {meaning.name} in {shape}. Use a struct, tuple, list or map.")


def _map_walker(keys: _Walker, items: _Walker) -> _Walker:
    return lambda value, path, change: {
        keys(key, path, change): items(item, f"{path}.{key}", change) for key, item in value.items()
    }


def _sequence_walker(items: list[_Walker]) -> _Walker:
    """`items` has one walker for all the items, or else one for each place in a fixed tuple."""
    return lambda value, path, change: type(value)(
        items[index % len(items)](item, f"{path}[{index}]", change)
        for index, item in enumerate(value)
    )


def _apply(value: Any, path: str, change: Change) -> Any:
    return change(value, path)


def _keep(value: Any, path: str, change: Change) -> Any:
    return value
