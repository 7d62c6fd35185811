"""Finds what would break a client that was written against a release's schemas.

All that a client could send must still be taken. All that it could read must still come, in the
same type. Clients ignore new fields and event types, and expect new values in an answer's enums.
"""

import json
from math import inf
from pathlib import Path

from midgard_generators.schemas import asyncapi_text, openapi_text

# A folder for each release, with its schemas as they were published. Nothing writes to these.
RELEASES = Path(__file__).parents[2] / "contracts" / "schemas" / "releases"
SENT, READ = "sent", "read"
LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")


def documents():
    return {
        "openapi.json": json.loads(openapi_text()),
        "asyncapi.json": json.loads(asyncapi_text()),
    }


def breaks(old, new):
    comparison = Comparison(old, new)
    return list(dict.fromkeys(comparison.routes() if "paths" in old else comparison.channels()))


class Comparison:
    def __init__(self, old, new):
        self.old = old
        self.new = new
        self._compared = {}

    def routes(self):
        for path, methods in self.old["paths"].items():
            for method, old in methods.items():
                where = f"{method.upper()} {path}"
                if new := self.new["paths"].get(path, {}).get(method):
                    yield from self._request(old, new, where)
                    yield from self._responses(old["responses"], new["responses"], where)
                else:
                    yield f"{where} is gone"

    def channels(self):
        operations = self.old["operations"].values()
        taken = {each["channel"]["$ref"] for each in operations if each["action"] == "receive"}
        for name, old in self.old["channels"].items():
            new = self.new["channels"].get(name)
            if old.get("x-internal"):
                continue
            if new is None or new["address"] != old["address"]:
                yield f"the channel {name} is gone or has moved"
                continue
            way = SENT if f"#/channels/{name}" in taken else READ
            for key, message in old["messages"].items():
                payload = new["messages"].get(key, {}).get("payload")
                yield from self._part(message["payload"], payload, way, f"{name} `{key}`")
            yield from self._schema(_address(old), _address(new), SENT, name)

    def _request(self, old, new, where):
        if old["operationId"] != new["operationId"]:
            yield f"{where} has another operationId"
        if _needs_token(new) and not _needs_token(old):
            yield f"{where} now needs a token"
        yield from self._schema(_inputs(old), _inputs(new), SENT, where)

    def _responses(self, olds, news, where):
        for status, old in olds.items():
            if status in news:
                old, new = _resolved(self.old, old), _resolved(self.new, news[status])
                yield from self._schema(_outputs(old), _outputs(new), READ, f"{where} {status}")
            elif status.startswith("2"):
                yield f"{where} no longer answers {status}"

    def _part(self, old, new, way, where):
        return [f"{where} is gone"] if new is None else self._schema(old, new, way, where)

    def _schema(self, old, new, way, where):
        olds, news = _choices(self.old, old), _choices(self.new, new)
        if way == SENT and news == [{}]:
            return
        for choice in olds:
            kind = _kind(choice)
            same = [each for each in news if _kind(each) == kind]
            if way == SENT and kind == ("integer", None):
                same += [each for each in news if each.get("type") == "number"]
            same = [each for each in same if each.get("title") == choice.get("title")] or same
            if same:
                yield from min((self._choice(choice, each, way, where) for each in same), key=len)
            elif kind[1]:
                yield f"`{kind[1]}` is gone"
            elif way == SENT:
                yield f"{where} no longer takes {kind[0]}"
        if way == READ and olds != [{}]:
            known = {_kind(choice)[0] for choice in olds}
            known |= {"integer"} if "number" in known else set()
            for name in sorted({_kind(choice)[0] for choice in news} - known):
                yield f"{where} may now be {name}"

    def _choice(self, old, new, way, where):
        """A named type is compared once, however many places use it."""
        if "title" not in old:
            return list(self._contents(old, new, way, where))
        key = id(old), id(new), way
        if key not in self._compared:
            self._compared[key] = []
            self._compared[key] = list(self._contents(old, new, way, old["title"]))
        return self._compared[key]

    def _contents(self, old, new, way, where):
        for name, field in old.get("properties", {}).items():
            yield from self._part(
                field, new.get("properties", {}).get(name), way, f"{where}.{name}"
            )
        was, now = set(old.get("required", ())), set(new.get("required", ()))
        if way == SENT:
            yield from (f"{where}.{name} is now required" for name in sorted(now - was))
            yield from _narrowings(old, new, where)
        else:
            optional = (was - now) & set(new.get("properties", ()))
            yield from (f"{where}.{name} may now be missing" for name in sorted(optional))
        old_items, new_items = _items(old), _items(new)
        for key, item in old_items.items():
            yield from self._part(item, new_items.get(key), way, f"{where}[{key}]")


def _narrowings(old, new, where):
    for bound in LOWER_BOUNDS:
        if new.get(bound, -inf) > old.get(bound, -inf):
            yield f"{where} has a higher {bound}"
    for bound in UPPER_BOUNDS:
        if new.get(bound, inf) < old.get(bound, inf):
            yield f"{where} has a lower {bound}"
    for rule in ("pattern", "multipleOf"):
        if new.get(rule) not in (None, old.get(rule)):
            yield f"{where} has a new {rule}"
    if "default" in old and new.get("default") != old["default"]:
        yield f"{where} has another default"
    if "enum" in new:
        for value in old.get("enum", ["any other value"]):
            if value not in new["enum"]:
                yield f"{where} no longer takes `{value}`"
    if "propertyNames" in new:
        yield from _narrowings(old.get("propertyNames", {}), new["propertyNames"], f"{where}'s key")


def _resolved(document, value):
    if "$ref" not in value:
        return value
    for step in value["$ref"].split("/")[1:]:
        document = document[step]
    return document


def _choices(document, schema):
    schema = _resolved(document, schema)
    members = schema.get("anyOf") or schema.get("oneOf")
    return [each for one in members for each in _choices(document, one)] if members else [schema]


def _kind(schema):
    """Its JSON type, and its tag if it is a command, event or frame."""
    tags = schema.get("properties", {}).get("type", {}).get("enum", ())
    name = schema.get("type", "string" if "enum" in schema else "anything")
    return name, tags[0] if len(tags) == 1 else None


def _items(schema):
    row = schema.get("prefixItems") or schema.get("items") or schema.get("additionalProperties")
    return dict(enumerate(row)) if isinstance(row, list) else {"": row} if row else {}


def _object(properties, required=()):
    return {"type": "object", "properties": properties, "required": list(required)}


def _inputs(operation):
    """An operation's parameters and body, as the fields of one object."""
    inputs = {f"{each['in']}.{each['name']}": each for each in operation["parameters"]}
    if body := operation.get("requestBody"):
        inputs["body"] = body | body["content"]["application/json"]
    schemas = {name: each["schema"] for name, each in inputs.items()}
    return _object(schemas, (name for name, each in inputs.items() if each.get("required")))


def _outputs(response):
    parts = response.get("content", {}) | response.get("headers", {})
    return _object({name: part.get("schema", {}) for name, part in parts.items()})


def _address(channel):
    query = channel.get("bindings", {}).get("ws", {}).get("query", _object({}))
    parameters = {name: {"type": "string"} | p for name, p in channel.get("parameters", {}).items()}
    return _object(query["properties"] | parameters, query["required"])


def _needs_token(operation):
    return bool(operation["security"]) and {} not in operation["security"]
