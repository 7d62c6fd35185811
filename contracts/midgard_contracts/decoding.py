"""Strict decoding whose errors name the very key at fault, which msgspec leaves out for maps."""

import difflib
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, Final, Generic, TypeVar

import msgspec
from msgspec import inspect

from midgard_contracts.errors import ProblemError

T = TypeVar("T")

_MAX_QUOTED: Final = 60
_MAX_CHOICES: Final = 30

# Python reads no number of thousands of digits, so those outside text are cut to what is quoted.
_TEXT_OR_LONG_NUMBER: Final = re.compile(
    rb'("(?:[^"\\]++|\\.)*+"?)|(\d{%d})\d+' % (_MAX_QUOTED + 1)
)
_NUMBERED_KEY: Final = re.compile(r"[0-9]{1,18}")


class Strict(Generic[T]):
    """Decodes JSON from outside, and raises a `ProblemError` that names the cause."""

    def __init__(self, shape: Any, code: str = "invalid_command") -> None:
        self._decoder: msgspec.json.Decoder[T] = msgspec.json.Decoder(shape)
        self._shape = shape
        self._code = code

    def decode(self, data: bytes | msgspec.Raw, path: str = "") -> T:
        try:
            return self._decoder.decode(data)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise ProblemError(self._code, self._explain(data, path, error)) from None

    def _explain(self, data: bytes | msgspec.Raw, path: str, error: Exception) -> str:
        readable = _TEXT_OR_LONG_NUMBER.sub(rb"\1\2", bytes(data))
        try:
            value = msgspec.json.Decoder(float_hook=float).decode(readable)
        except RecursionError:
            return "The body is nested too deeply."
        except (msgspec.DecodeError, UnicodeError) as syntax:
            return f"The body is not valid JSON in UTF-8: {syntax}."
        return find_fault(value, self._shape, path) or f"{error}."


def find_fault(value: object, shape: Any, path: str = "") -> str | None:
    """Say where and why plain data does not fit a type, if it does not."""
    return next(_faults(value, _described(shape), path), None)


@cache
def _described(shape: Any) -> inspect.Type:
    """Describing every command costs as much as serving a hundred requests."""
    return inspect.type_info(shape)


def quoted(value: object) -> str:
    """Somebody's value, cut and escaped to fit one line of a message."""
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and abs(value) >= 10**_MAX_QUOTED:
        return f"a number of more than {_MAX_QUOTED} digits"
    # JSON would write an infinity as null.
    text = repr(value) if isinstance(value, float) else msgspec.json.encode(value).decode()
    return text if len(text) <= _MAX_QUOTED else f"{text[:_MAX_QUOTED]}…"


def suggest(name: object, known: Iterable[object]) -> str:
    choices = [str(choice) for choice in known]
    typed = name[:_MAX_QUOTED] if isinstance(name, str) else quoted(name)
    if close := difflib.get_close_matches(typed, choices, n=1):
        return f"Did you mean `{close[0]}`?"
    if not choices:
        return "Leave it out."
    more = ", …" if len(choices) > _MAX_CHOICES else "."
    return f"Use one of: {', '.join(choices[:_MAX_CHOICES])}{more}"


def _faults(value: object, shape: inspect.Type, path: str) -> Iterator[str]:
    match shape:
        case inspect.Metadata():
            yield from _faults(value, shape.type, path)
        case inspect.UnionType():
            yield from _union_faults(value, shape, path)
        case inspect.StructType() if isinstance(value, dict):
            yield from _struct_faults(value, shape, path)
        case inspect.DictType() if isinstance(value, dict):
            yield from _length_faults(len(value), shape, path, "entries")
            for key, item in value.items():
                yield from _faults(_read_key(key, shape.key_type), shape.key_type, _at(path, key))
                yield from _faults(item, shape.value_type, _at(path, key))
        case inspect.CollectionType() if isinstance(value, list):
            yield from _length_faults(len(value), shape, path, "items")
            for index, item in enumerate(value):
                yield from _faults(item, shape.item_type, f"{path}[{index}]")
        case inspect.TupleType() if isinstance(value, list) and len(value) == len(shape.item_types):
            for index, (item, item_shape) in enumerate(zip(value, shape.item_types, strict=True)):
                yield from _faults(item, item_shape, f"{path}[{index}]")
        case _:
            yield from _leaf_faults(value, shape, path)


def _read_key(key: Any, shape: inspect.Type) -> object:
    numbered = isinstance(shape, inspect.IntType) and _NUMBERED_KEY.fullmatch(str(key))
    return int(key) if numbered else key


def _union_faults(value: object, shape: inspect.UnionType, path: str) -> Iterator[str]:
    if value is None and shape.includes_none:
        return
    members = [member for member in shape.types if not isinstance(member, inspect.NoneType)]
    tagged = {m.tag: m for m in members if isinstance(m, inspect.StructType) and m.tag}
    if not tagged or not isinstance(value, dict):
        found = [next(_faults(value, member, path), None) for member in members]
        if all(found) and found[0]:
            yield found[0]
    elif "type" not in value:
        yield f"`{_at(path, 'type')}` is missing."
    elif isinstance(tag := value["type"], str) and tag in tagged:
        yield from _struct_faults(value, tagged[tag], path)
    else:
        yield f"`{_at(path, 'type')}` cannot be {quoted(tag)}. {suggest(tag, tagged)}"


def _struct_faults(value: dict[str, object], shape: inspect.StructType, path: str) -> Iterator[str]:
    fields = {field.encode_name: field for field in shape.fields}
    for name in value:
        if shape.forbid_unknown_fields and name not in fields and name != shape.tag_field:
            yield f"`{_at(path, name)}` is an unknown field. {suggest(name, fields)}"
    for name, field in fields.items():
        if name in value:
            yield from _faults(value[name], field.type, _at(path, name))
        elif field.required:
            yield f"`{_at(path, name)}` is missing."


def _leaf_faults(value: object, shape: inspect.Type, path: str) -> Iterator[str]:
    wanted = None
    match shape:
        case inspect.IntType(ge=low, le=high):
            fits = type(value) is int and (low is None or value >= low)
            if not (fits and isinstance(value, int) and (high is None or value <= high)):
                bounded = low is not None and high is not None
                wanted = f"a whole number from {low} to {high}" if bounded else "a whole number"
        case inspect.StrType() if isinstance(value, str):
            yield from _length_faults(len(value), shape, path, "characters")
        case inspect.StrType():
            wanted = "text"
        case inspect.BoolType() if not isinstance(value, bool):
            wanted = "true or false"
        case inspect.LiteralType() if value not in shape.values:
            yield f"{_subject(path)} cannot be {quoted(value)}. {suggest(value, shape.values)}"
        case inspect.StructType() | inspect.DictType():
            wanted = "an object"
        case inspect.CollectionType():
            wanted = "a list"
        case inspect.TupleType():
            wanted = f"a list of {len(shape.item_types)} items"
    if wanted:
        yield f"{_subject(path)} must be {wanted}, not {quoted(value)}."


def _length_faults(
    length: int,
    shape: inspect.StrType | inspect.DictType | inspect.CollectionType,
    path: str,
    of: str,
) -> Iterator[str]:
    if shape.min_length is not None and length < shape.min_length:
        yield f"{_subject(path)} has {length} {of}; it needs at least {shape.min_length}."
    if shape.max_length is not None and length > shape.max_length:
        yield f"{_subject(path)} has {length} {of}; it may have at most {shape.max_length}."


def _at(path: str, key: object) -> str:
    name = quoted(str(key)).strip('"')
    return f"{path}.{name}" if path else name


def _subject(path: str) -> str:
    return f"`{path}`" if path else "The body"
