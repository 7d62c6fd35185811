"""Shows a value as an older revision had it: without the fields that `Since` marks as newer."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar

from msgspec import NODEFAULT, Struct
from msgspec.structs import FieldInfo, fields, replace

from midgard_contracts.fields import structs_in
from midgard_contracts.revisions import FIRST_REVISION, RULES_REVISION, Since

T = TypeVar("T")


class _Plan(NamedTuple):
    """A struct's own fields that are too new, and its fields that may hold such fields."""

    newer: tuple[FieldInfo, ...]
    nested: tuple[str, ...]


def as_of(revision: int, value: T) -> T:
    """The value with every newer field at its default, at any depth. `value` is left unchanged."""
    if revision >= RULES_REVISION:
        return value
    older: T = _without_newer(revision, value)
    return older


def added_in(field: FieldInfo) -> int:
    """The revision that added a field."""
    marks = [each for each in getattr(field.type, "__metadata__", ()) if isinstance(each, Since)]
    return marks[0].revision if marks else FIRST_REVISION


def default_of(field: FieldInfo) -> object:
    """A field's default, or `NODEFAULT` if it has none."""
    return field.default if field.default_factory is NODEFAULT else field.default_factory()


def _without_newer(revision: int, value: Any) -> Any:
    if isinstance(value, Struct):
        plan = _plan(revision, type(value))
        if not (plan.newer or plan.nested):
            return value
        changes = {name: _without_newer(revision, getattr(value, name)) for name in plan.nested}
        return replace(value, **changes | {field.name: default_of(field) for field in plan.newer})
    if isinstance(value, dict):
        return {key: _without_newer(revision, each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return type(value)([_without_newer(revision, each) for each in value])
    return value


def _make_plan(revision: int, kind: type[Struct]) -> _Plan:
    def newer(struct: type[Struct]) -> tuple[FieldInfo, ...]:
        return tuple(field for field in fields(struct) if added_in(field) > revision)

    nested = [field.name for field in fields(kind) if any(map(newer, structs_in(field.type)))]
    return _Plan(newer(kind), tuple(nested))


_plan: Callable[[int, type[Struct]], _Plan] = cache(_make_plan)
