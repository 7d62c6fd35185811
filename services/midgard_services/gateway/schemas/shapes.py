"""JSON Schemas of the contracts' types, as both documents need them."""

import inspect
import json
from collections.abc import Callable, Iterable, Iterator
from types import UnionType
from typing import Any, Final, get_args, get_origin

import msgspec

from midgard_contracts.commands import MAX_LIST, ClientCommand
from midgard_contracts.events import AnyEvent
from midgard_contracts.fields import structs_in
from midgard_contracts.holds.events import HoldEvent
from midgard_contracts.quotes import AnyQuote

Json = dict[str, Any]

_REF: Final = "#/components/schemas/{name}"
# Unions that get a name, so that generated code has one for them too.
_NAMED: Final = {
    "Command": ClientCommand,
    "Quote": AnyQuote,
    "Event": AnyEvent,
    "HoldEvent": HoldEvent,
}


def reference(name: str) -> Json:
    return {"$ref": _REF.format(name=name)}


COMMAND_LIST: Final[Json] = {
    "description": "Commands for one service. They are logged whole, and in order.",
    "type": "array",
    "items": reference("Command"),
    "minItems": 1,
    "maxItems": MAX_LIST,
}
COMMAND_OR_LIST: Final[Json] = {"oneOf": [reference("Command"), COMMAND_LIST]}


class Shapes:
    """The `components` of some types, and the schema `of` each."""

    def __init__(self, types: Iterable[Any]) -> None:
        parts = [*_NAMED.values(), *(part for each in types for part in _parts(each))]
        schemas, components = msgspec.json.schema_components(parts, ref_template=_REF)
        structs = {struct for part in parts for struct in structs_in(part)}
        self._always_whole = {s.__name__ for s in structs if not s.__struct_config__.omit_defaults}
        self._schemas = dict(zip(parts, schemas, strict=True))
        self._names = {_members(self._schemas[union]): name for name, union in _NAMED.items()}
        self.components: Json = {name: self._tidy(each) for name, each in components.items()}
        for name, union in _NAMED.items():
            schema = self._schemas[union]
            one_of = {"oneOf": schema["anyOf"], "discriminator": schema["discriminator"]}
            self.components[name] = {"title": name, **one_of}

    def of(self, shape: Any) -> Json:
        if shape in _NAMED.values() or not (members := _split(shape)):
            return self._tidy(self._schemas[shape])
        if get_origin(shape) is list:
            return {"type": "array", "items": self.of(members[0])}
        return {"anyOf": [self.of(member) for member in members]}

    def require_what_is_always_sent(self, requests: Json) -> None:
        """Mark as required each field with a default that the server never leaves out.

        The components in `requests` stay as they are, since a client may leave such a field out.
        `Resources` is in both, so requests get a copy of their own.
        """
        own, shared = reference("ResourcesInput"), reference("Resources")
        self.components["ResourcesInput"] = self.components["Resources"] | {
            "title": "ResourcesInput"
        }
        for name, schema in requests.items():
            self.components[name] = rewritten(
                schema, lambda s: s | own if s.get("$ref") == shared["$ref"] else s
            )
        for name, schema in self.components.items():
            if name in self._always_whole and (name not in requests or name == "Resources"):
                required = schema.get("required", [])
                schema["required"] = list(dict.fromkeys([*required, *schema["properties"]]))

    def _tidy(self, schema: Json) -> Json:
        return rewritten(schema, self._tidy_one)

    def _tidy_one(self, schema: Json) -> Json:
        if "discriminator" in schema and (name := self._names.get(_members(schema))):
            return reference(name)
        if "description" in schema:
            schema["description"] = inspect.cleandoc(schema["description"])
        # Code generators take a field with a `default` to be always there, and ours are left out.
        if (default := schema.pop("default", None)) is not None:
            schema["description"] = f"If left out: `{json.dumps(default)}`."
        return schema


def rewritten(schema: Json, change: Callable[[Json], Json]) -> Json:
    """A copy, with `change` applied to each schema within it, innermost first."""
    copy = dict(schema)
    for key, value in schema.items():
        if key == "properties":
            copy[key] = {name: rewritten(each, change) for name, each in value.items()}
        elif key in ("anyOf", "oneOf", "prefixItems"):
            copy[key] = [rewritten(each, change) for each in value]
        elif key in ("items", "additionalProperties") and isinstance(value, dict):
            copy[key] = rewritten(value, change)
    return change(copy)


def used_by(document: object, components: Json) -> Json:
    """The components that a document refers to, directly or not, by name."""
    used: Json = {}
    waiting = list(_referred(document))
    while waiting:
        if (name := waiting.pop()) not in used:
            used[name] = components[name]
            waiting += _referred(used[name])
    return dict(sorted(used.items()))


def _referred(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        prefix = _REF.format(name="")
        if isinstance(ref := value.get("$ref"), str) and ref.startswith(prefix):
            yield ref.removeprefix(prefix)
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _referred(item)


def _split(shape: Any) -> tuple[Any, ...]:
    """msgspec takes no union of structs that have no tag, so unions are taken apart."""
    return get_args(shape) if get_origin(shape) in (UnionType, list) else ()


def _parts(shape: Any) -> Iterator[Any]:
    if members := _split(shape):
        for member in members:
            yield from _parts(member)
    else:
        yield shape


def _members(union: Json) -> frozenset[str]:
    return frozenset(member.get("$ref", "") for member in union["anyOf"])
