"""Finds the first field in which a stored record differs from the one that the rules give."""

import json
from collections.abc import Iterator
from itertools import zip_longest
from typing import Final

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from midgard_contracts.records import Record
from midgard_services.operations.audit.report import Fault

_MAX_SHOWN: Final = 200

# The cause comes before what follows from it, so that the field named is the telling one.
_FIELDS: Final = tuple(dict.fromkeys(("due", "order", "refusal", *Record.__struct_fields__)))


class MismatchError(Exception):
    """A record's `field` is not what it must be. Both values are text for people to read."""

    def __init__(self, field: str, expected: str, found: str) -> None:
        super().__init__(f"{field}: expected {expected}, found {found}")
        self.field = field
        self.expected = expected
        self.found = found

    def fault_at(self, log: str, position: int) -> Fault:
        return Fault(log, position, str(self), self.field, self.expected, self.found)


def require_same(expected: Record, found: Record) -> None:
    """Compare values, whatever their encoding. Of a refusal, only the code counts."""
    expected = replace(expected, hash=found.hash)
    if expected.refusal and found.refusal:
        expected = replace(expected, refusal=replace(found.refusal, code=expected.refusal.code))
    if expected != found:
        for name in _FIELDS:
            require_equal(name, getattr(expected, name), getattr(found, name))


def require_equal(field: str, expected: object, found: object) -> None:
    if expected == found:
        return
    for step, ours, theirs in _parts(expected, found):
        require_equal(field + step, ours, theirs)
    raise MismatchError(field, shown(expected), shown(found))


def shown(value: object) -> str:
    """A value as short JSON, with nothing in it that a terminal would act on."""
    text = "nothing" if value is None else json.dumps(msgspec.to_builtins(value))
    return text if len(text) <= _MAX_SHOWN else f"{text[:_MAX_SHOWN]}..."


def _parts(expected: object, found: object) -> Iterator[tuple[str, object, object]]:
    if isinstance(expected, Struct) and type(expected) is type(found):
        for name in expected.__struct_fields__:
            yield f".{name}", getattr(expected, name), getattr(found, name)
    elif isinstance(expected, dict) and isinstance(found, dict):
        for key in expected | found:
            yield f"[{shown(key)}]", expected.get(key), found.get(key)
    elif isinstance(expected, tuple | list) and isinstance(found, tuple | list):
        for index, (ours, theirs) in enumerate(zip_longest(expected, found)):
            yield f"[{index}]", ours, theirs
